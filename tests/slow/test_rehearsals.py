import re
from pathlib import Path

from tests.harness import ROOT, run


def test_lifed_compile_leaves_no_kernel_for_later():
    done = run("lifed", "compile")
    assert done.returncode == 0, done.stderr
    folder = Path(done.stdout.removeprefix("the kernels are in ").strip())
    declared = {
        ".".join((*file.relative_to(ROOT).with_suffix("").parts, name))
        for file in (ROOT / "lifed").rglob("*.py")
        for name in re.findall(r"^@kernel\ndef (\w+)", file.read_text("utf-8"), re.MULTILINE)
    }
    assert {file.name.partition("-")[0] for file in folder.glob("lifed.*.kernel")} == declared
