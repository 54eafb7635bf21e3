//! Every command in docs/variants.md prints what the page shows.

use std::process::Command;

#[test]
fn the_page_shows_real_output() {
    let blocks = include_str!("../docs/variants.md").split("```console\n").skip(1);
    let examples: Vec<_> =
        blocks.flat_map(|rest| rest.split("```").next().unwrap().split("$ nehmen ").skip(1)).collect();
    assert!(examples.len() >= 4, "the page has lost its examples");
    for example in examples {
        let (args, shown) = example.split_once('\n').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_nehmen"));
        let output = command.args(args.split(' ')).env_remove("CLICOLOR_FORCE").output().unwrap();
        assert!(output.status.success(), "nehmen {args}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), shown, "nehmen {args}");
    }
}
