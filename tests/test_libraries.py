"""A library that is absent, or that cannot load, is told apart from a wrong config."""

import sys

import pytest

from hybridbeam.libraries import LibraryError, require


@pytest.mark.parametrize(
    ("library", "failure", "remedy"),
    [
        ("lightgbm", "OSError('dlopen: Library not loaded: @rpath/libomp.dylib')", "brew install libomp"),
        ("lightgbm", "OSError('libgomp.so.1: cannot open shared object file')", "libgomp1"),
        ("xgboost", "ValueError('Likely causes: libomp.dylib Error message(s): libgomp.so.1')", "libgomp1"),
        ("catboost", "ImportError('DLL load failed while importing _catboost')", "Visual C++"),
        ("pyoperon", "ImportError('Library not loaded: /build/liboperon.dylib')", "will not help"),
        ("ngboost", "ModuleNotFoundError('No module named lifelines', name='lifelines')", "reinstall ngboost"),
    ],
)
def test_a_library_that_cannot_load_gets_its_cause_and_remedy(tmp_path, monkeypatch, library, failure, remedy):
    (tmp_path / f"{library}.py").write_text(f"raise {failure}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, library, raising=False)
    with pytest.raises(LibraryError, match=f"{library} is installed but cannot load") as raised:
        require(library)
    assert remedy in str(raised.value)


def test_an_absent_library_is_called_absent():
    with pytest.raises(LibraryError, match="no_such_library is not installed"):
        require("no_such_library.models")
