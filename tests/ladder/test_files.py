import io
from pathlib import Path

import pytest
from django.core.files import File
from django.core.files.base import ContentFile

from ladder import files


class BreaksOff(io.BytesIO):
    def read(self, size=-1):
        return super().read(size) or Path("/dev/full").write_bytes(b"x")


def stored(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_replaces_another_whole_or_not_at_all(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    (tmp_path / "replay.part").write_bytes(b"left by a killed process")
    files.put("replay", ContentFile(b"old"))
    with pytest.raises(OSError, match="No space"):
        files.put("replay", File(BreaksOff(b"half")))
    assert stored(tmp_path) == {"replay": b"old"}
    files.put("replay", ContentFile(b"new"))
    assert stored(tmp_path) == {"replay": b"new"}


def test_a_batch_ends_when_its_time_is_up_but_always_moves_on(monkeypatch):
    monkeypatch.setattr(files, "MOMENT_SECONDS", -1)
    assert list(files.for_a_moment("abc")) == ["a"]


def test_a_failure_deletes_the_new_files_but_for_those_in_use(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored"
    with pytest.raises(KeyError), files.deleted_on_failure(lambda name: name == "used") as added:
        for name in ("used", "stray"):
            files.put(name, ContentFile(b"1"))
            added.append(name)
        raise KeyError
    assert [path.name for path in settings.MEDIA_ROOT.iterdir()] == ["used"]
