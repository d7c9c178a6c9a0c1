"""A seccomp filter for the system calls that would get round the other guards."""

import errno
import struct

from workers.seats.child import ENDING_SIGNALS

# Per call: its number on x86-64, and on AArch64.
_DENIED = {
    # Memory that belongs to no process, so that polling would miss it.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    # Taking over the sandbox's first process, whose death ends all the others.
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    # State that all of a user's sandboxes share.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Large parts of the kernel that no bot needs.
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}
# These succeed and do nothing. A bot could use them to wait for a core, which is free, at will.
_IGNORED = {
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    "sched_setaffinity": (203, 122),
}
# Per call that sends a signal: its numbers, and which argument is the signal.
_SIGNALLING = {
    "kill": ((62, 129), 1),
    "tkill": ((200, 130), 1),
    "tgkill": ((234, 131), 2),
    "rt_sigqueueinfo": ((129, 138), 1),
    "rt_tgsigqueueinfo": ((297, 240), 2),
}
# The bot's first process, its groups, and everyone. Its death by one of ENDING_SIGNALS passes for
# a kill from outside, so it may not send itself those.
_ITSELF = (2, -2, 0, -1)
_SOCKET = (41, 198)
# Unix, IPv4 and IPv6 stay within the sandbox's network namespace. Others, like vsock, may not.
_SOCKET_FAMILIES = (1, 2, 10)
# By `uname -m`: the column above, and the kernel's AUDIT_ARCH value.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
# Offsets in struct seccomp_data.
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_X32_CALLS = 0x40000000
# A verdict, to which the errno is added.
_FAIL = 0x00050000


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, skip_if_true, skip_if_false, value)


def _refuse_suicide(number: int, signal_argument: int, allow: bytes) -> list[bytes]:
    refuse = _step(_RETURN, _FAIL | errno.EPERM)
    targets = [_step(_LOAD, _FIRST_ARGUMENT)]
    for pid in _ITSELF:
        targets += [_step(_IF_EQUAL, pid & 0xFFFFFFFF, skip_if_false=1), refuse]
    targets.append(allow)
    body = [_step(_LOAD, _FIRST_ARGUMENT + 8 * signal_argument)]
    for signal in ENDING_SIGNALS:
        body += [_step(_IF_EQUAL, signal, skip_if_false=len(targets)), *targets]
    return [_step(_IF_EQUAL, number, skip_if_false=len(body) + 1), *body, allow]


def compile_filter(machine: str) -> bytes:
    """Classic BPF, as `bwrap --seccomp` takes it. A denied call fails with ENOSYS."""
    column, architecture = MACHINES[machine]
    allow, deny = _step(_RETURN, 0x7FFF0000), _step(_RETURN, _FAIL | errno.ENOSYS)
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, skip_if_true=1), deny]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, skip_if_false=1), deny]
    for numbers in _DENIED.values():
        steps += [_step(_IF_EQUAL, numbers[column], skip_if_false=1), deny]
    for numbers in _IGNORED.values():
        steps += [_step(_IF_EQUAL, numbers[column], skip_if_false=1), _step(_RETURN, _FAIL)]
    for numbers, signal_argument in _SIGNALLING.values():
        steps += _refuse_suicide(numbers[column], signal_argument, allow)
    steps += [_step(_IF_EQUAL, _SOCKET[column], skip_if_true=1), allow]
    steps.append(_step(_LOAD, _FIRST_ARGUMENT))
    for family in _SOCKET_FAMILIES:
        steps += [_step(_IF_EQUAL, family, skip_if_false=1), allow]
    return b"".join([*steps, deny])
