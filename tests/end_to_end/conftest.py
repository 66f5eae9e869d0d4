import pytest

pytest.register_assert_rewrite("real_programs")

from support import ICD


@pytest.fixture(autouse=True)
def in_a_fresh_folder_on_the_test_driver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OCL_ICD_VENDORS", ICD["OCL_ICD_VENDORS"])
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)
