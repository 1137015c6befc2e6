"""Memory limits, from trees laid out as Linux lays out its control groups."""

from pathlib import Path

import pytest

from tests.files import write
from workbench.readers import cgroups, limits

UNLIMITED_IN_V1 = 9223372036854771712


def limit(groups, mounts, files):
    """`mounts` has each one's root within its tree, its folder, and its type and options."""
    write("proc/cgroup", groups + "\n")
    places = [
        (root, str(Path(folder).absolute()).replace(" ", r"\040"), kind) for root, folder, kind in mounts
    ]
    write(
        "proc/mountinfo", "".join(f"30 1 0:9 {r} {place} rw shared:4 - {kind}\n" for r, place, kind in places)
    )
    for name, value in files.items():
        write(name, f"{value}\n")
    return cgroups.memory_limit(Path("proc"))


@pytest.mark.parametrize(
    ("job", "step", "lowest"), [(500, "max", 500), (500, 300, 300), ("max", "max", None)]
)
def test_version_2_gives_the_lowest_limit_on_the_path(job, step, lowest):
    files = {"c g/job/memory.max": job, "c g/job/step:0/memory.max": step, "c g/other/memory.max": 1}
    assert limit("0::/job/step:0", [("/", "c g", "cgroup2 cgroup2 rw")], files) == lowest


def test_version_1_is_read_from_the_memory_controller_beside_version_2():
    mounts = [("/", "cpu", "cgroup cgroup rw,cpu"), ("/", "mem", "cgroup cgroup rw,blkio,memory")]
    files = {
        "mem/memory.limit_in_bytes": UNLIMITED_IN_V1,
        "mem/user/memory.limit_in_bytes": 700,
        "mem/user/job/memory.limit_in_bytes": UNLIMITED_IN_V1,
        "cpu/user/memory.limit_in_bytes": 1,
    }
    groups = "4:blkio,memory:/user/job\n1:cpu:/user\n0::/"
    assert limit(groups, [*mounts, ("/", "unified", "cgroup2 cgroup2 rw")], files) == 700


@pytest.mark.parametrize(("group", "lowest"), [("/pods/7/inner", 200), ("/pods/7", 900), ("/elsewhere", 900)])
def test_a_container_has_only_its_own_part_mounted(group, lowest):
    files = {"cg/memory.max": 900, "cg/inner/memory.max": 200}
    assert limit(f"0::{group}", [("/pods/7", "cg", "cgroup2 cgroup2 rw")], files) == lowest


def test_a_system_without_control_groups_has_no_limit():
    assert cgroups.memory_limit(Path("absent")) is None


def test_the_limit_bounds_free_memory(monkeypatch):
    monkeypatch.setattr(cgroups, "memory_limit", lambda: 4096)
    assert limits.free_memory() == 4096
