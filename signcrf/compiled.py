"""Numba kernels that load on first use, from a cache that can never stop the program.

Numba notices changes only to a kernel's own file, so keep the kernels that it calls, and the
constants that it reads, in that file.
"""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core import caching, config, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from .cachefolder import cache_folder


def kernel(signature: Any = None, **options: Any) -> Any:
    """Like `numba.njit`, as `@kernel` or `@kernel(signature, fastmath=True)`, without the GIL.

    A signature is compiled at the first call, and is then the only one: other arguments are
    converted or refused, and never stall a running loop with a second compilation.
    """
    if callable(signature) and hasattr(signature, "__code__"):
        return _Kernel(signature, None, options)
    return lambda function: _Kernel(function, signature, options)


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], signature: Any, options: dict) -> None:
        super().__init__(function, targetoptions={"nopython": True, "nogil": True, **options})
        self._only_signature = signature

    def compile(self, signature: Any) -> Any:
        if isinstance(self._cache, caching.NullCache):  # type: ignore[has-type]
            config.CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder() / "numba")
            with suppress(RuntimeError):  # No folder is writable: compile in memory.
                self._cache = _ForgivingCache(self.py_func)
        return super().compile(signature)

    def _compile_for_args(self, *arguments: Any, **keywords: Any) -> Any:
        """Numba's hook for a call from Python that matches nothing compiled so far."""
        if self._only_signature is None:
            return super()._compile_for_args(*arguments, **keywords)
        self._compile_only_signature()
        return self

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba's hook for a call from another kernel."""
        if self._only_signature is not None:
            self._compile_only_signature()
        return super().get_call_template(arguments, keywords)

    def _compile_only_signature(self) -> None:
        with global_compiler_lock:
            if self._can_compile:
                self.compile(self._only_signature)
                self.disable_compile()


class _CheckedEntries(caching.CompileResultCacheImpl):
    """Adds a checksum, since damaged machine code would crash rather than raise."""

    def reduce(self, result: Any) -> tuple[int, bytes]:
        content = serialize.dumps(super().reduce(result))
        return zlib.crc32(content), content

    def rebuild(self, context: Any, entry: tuple[int, bytes]) -> Any:
        checksum, content = entry
        if zlib.crc32(content) != checksum:
            raise ValueError("damaged cache entry")
        return super().rebuild(context, pickle.loads(content))


class _ForgivingCache(caching.FunctionCache):
    _impl_class = _CheckedEntries

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load its whole compiler, which machine code does not need.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # A full disk, or a damaged index that cannot be replaced.
            super().save_overload(signature, result)
