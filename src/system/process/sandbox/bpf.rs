//! From rules about system calls, by name, to a seccomp program that holds for 32-bit programs too.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, sock_filter};
use syscalls::{Sysno, arm, x86};

/// The kernel's names for the 32-bit processors whose programs a 64-bit one may run.
const I386: u32 = 0x4000_0003;
const ARM: u32 = 0x4000_0028;
const FOREIGN: &[u32] = if cfg!(target_arch = "x86_64") {
    &[I386]
} else if cfg!(target_arch = "aarch64") {
    &[ARM]
} else {
    &[]
};

/// Offsets in `struct seccomp_data`. An argument is compared by its lower half.
const NUMBER: u32 = 0;
const PROCESSOR: u32 = 4;
const ARGUMENTS: u32 = if cfg!(target_endian = "little") { 16 } else { 20 };

/// Which uses of a call a rule is for.
#[derive(Clone, Copy)]
pub(super) enum When {
    Always,
    /// The argument with this index, under a mask, has a value.
    Is(u32, u32, u32),
    /// It has any other.
    IsNot(u32, u32, u32),
    /// The call's number is in this range, whatever its name.
    Numbered(u32, u32),
}

/// The names of calls with blanks between them, and a `SECCOMP_RET_` value. A processor need not have every call.
pub(super) type Rule = (&'static str, When, u32);

/// The first rule that applies decides, and a call with none is allowed.
pub(super) fn compile(rules: &[Rule]) -> Vec<sock_filter> {
    let mut program = vec![load(PROCESSOR)];
    for &processor in FOREIGN {
        let table = table(rules, processor);
        program.extend([jump(BPF_JEQ, processor, 1, 0), step(BPF_JMP, table.len() as u32)]);
        program.extend(table);
    }
    program.extend(table(rules, 0));
    program
}

pub(super) fn number_of(name: &str, processor: u32) -> Option<i32> {
    match processor {
        I386 => name.parse().ok().map(|call: x86::Sysno| call.id()),
        ARM => name.parse().ok().map(|call: arm::Sysno| call.id()),
        _ => name.parse().ok().map(|call: Sysno| call.id()),
    }
}

fn table(rules: &[Rule], processor: u32) -> Vec<sock_filter> {
    let mut table = vec![load(NUMBER)];
    for &(names, when, action) in rules {
        let decide = step(BPF_RET | BPF_K, action);
        let test = |index, mask, jump| {
            vec![load(ARGUMENTS + 8 * index), step(BPF_ALU | BPF_AND | BPF_K, mask), jump, decide, load(NUMBER)]
        };
        let body = match when {
            When::Always => vec![decide],
            When::Is(index, mask, value) => test(index, mask, jump(BPF_JEQ, value, 0, 1)),
            When::IsNot(index, mask, value) => test(index, mask, jump(BPF_JEQ, value, 1, 0)),
            When::Numbered(from, below) => {
                table.extend([jump(BPF_JGE, from, 0, 2), jump(BPF_JGE, below, 1, 0), decide]);
                continue;
            }
        };
        let numbers: Vec<_> = names.split_whitespace().filter_map(|name| number_of(name, processor)).collect();
        for (later, &number) in (0..numbers.len()).rev().zip(&numbers) {
            table.push(jump(BPF_JEQ, number as u32, later, if later == 0 { body.len() } else { 0 }));
        }
        table.extend(body.into_iter().filter(|_| !numbers.is_empty()));
    }
    table.push(step(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW));
    table
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset)
}

/// Skips `if_so` or `if_not` steps, by how what was last loaded compares with `value`.
fn jump(comparison: u32, value: u32, if_so: usize, if_not: usize) -> sock_filter {
    sock_filter { jt: if_so as u8, jf: if_not as u8, ..step(BPF_JMP | comparison | BPF_K, value) }
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}
