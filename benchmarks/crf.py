"""What the CRF adds to the network: the default model under each way of labelling cells."""

from dataclasses import replace

from signcrf import console

app = console.new_app()


@app.command()
def main() -> None:
    """Compare ICM, MAP and MPM with the network's own cell labels, and with no labelling."""
    import numpy as np

    from signcrf.crf import SIGN, Inference, Weights
    from signcrf.detector import Detector
    from signcrf.features.network import SIGN_LOGIT
    from signcrf.modelfile import load_model

    from . import peers, race, report

    model = load_model("default")
    nothing = Weights(np.zeros_like(model.weights.lam), np.zeros_like(model.weights.mu))
    own_logit = Weights(nothing.lam.copy(), nothing.mu)
    own_logit.lam[SIGN, SIGN_LOGIT] = 1
    alone = {"Network's own cell labels": own_logit, "Every cell is sign": nothing.shifted(1)}
    systems: dict[str, peers.Detect] = {
        f"CRF, {kind.upper()}": Detector.load(model, inference=kind).detect for kind in Inference
    }
    for name, weights in alone.items():
        systems[name] = Detector.load(
            replace(model, weights=weights), inference=Inference.ICM
        ).detect
    results = race.race(systems, race.check_sets([race.MAIN_SET, "no-signs"]))
    print(report.results_table(results, "Every cell is sign"))


if __name__ == "__main__":
    console.run(app)
