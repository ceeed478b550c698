"""Runs netdryrun, and measures what that costs."""

import ctypes
import os
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from labgen import Fabric

DAEMONS = (b"zebra", b"mgmtd", b"staticd", b"bgpd", b"ospfd", b"bfdd")


@dataclass
class Cost:
    wall: float
    machine_cpu: float  # Everything on the machine, the routers included.
    own_cpu: float
    own_megabytes: float
    processes: int  # Started anywhere on the machine; the kernel counts threads too.
    daemon_cpu: float | None  # Of the routing daemons that ended during the run. Only root can count it.


def machine_counters() -> tuple[float, int]:
    rows = {line.split()[0]: line.split()[1:] for line in Path("/proc/stat").read_text().splitlines()}
    user, nice, system, _idle, _waiting, interrupts, soft_interrupts = map(int, rows["cpu"][:7])
    return (user + nice + system + interrupts + soft_interrupts) / os.sysconf("SC_CLK_TCK"), int(rows["processes"][0])


def peak_megabytes(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0)


def keep_accounts(file: Path | None) -> bool:
    """Has the kernel write a record to `file` for each process that ends, or stop."""
    if file:
        file.write_bytes(b"")
    return bool(ctypes.CDLL(None).acct(file and bytes(file)) == 0)


def daemon_seconds(accounts: Path) -> float:
    """From version 3 records, whose times are hundredths with a 3-bit exponent to the base of 8."""
    return int(sum((ticks & 0x1FFF) << 3 * (ticks >> 13) for user, system, name in struct.iter_unpack("32xHH12x16s", accounts.read_bytes())
               for ticks in (user, system) if name.startswith(DAEMONS))) / 100


class Bench:
    def __init__(self, program: str, runtime: str, image: str, folder: Path) -> None:
        self.program, self.runtime, self.image, self.folder = program, runtime, image, folder

    def write(self, name: str, fabric: Fabric, checks: list[dict[str, object]], **more: object) -> Path:
        return fabric.write(self.folder / name, self.image, checks, more)

    def measure(self, command: str, *arguments: object, expected: int = 0) -> Cost:
        runtime = [] if command == "validate" else ["--runtime", self.runtime]
        log, accounts = self.folder / "log", self.folder / "accounts"
        has_accounts = keep_accounts(accounts)
        cpu_before, processes_before = machine_counters()
        started, megabytes = time.monotonic(), 0.0
        with log.open("w") as output:
            child = subprocess.Popen([self.program, command, *runtime, *map(str, arguments)], stdout=output, stderr=output)
        # Left unreaped, so that its own time can be read apart from its children's.
        while not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            megabytes = max(megabytes, peak_megabytes(child.pid))
            time.sleep(0.02)
        wall = time.monotonic() - started
        own_cpu = sum(map(int, Path(f"/proc/{child.pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")  # Of all threads.
        status = child.wait()
        keep_accounts(None)
        if status != expected:
            sys.exit(f"netdryrun {command} ended with {status}:\n" + "".join(line for line in log.open() if "[PASS]" not in line)[-4000:])
        cpu, processes = machine_counters()
        return Cost(wall, cpu - cpu_before, own_cpu, megabytes, processes - processes_before,
                    daemon_seconds(accounts) if has_accounts else None)

    @contextmanager
    def kept(self, lab: Path) -> Iterator[None]:
        try:
            self.measure("run", lab, "--keep")
            yield
        finally:
            self.measure("destroy", lab)
