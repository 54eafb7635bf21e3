//! The page to hand in, from `run` and from `report`.

use std::process::Command;

use crate::support::{RULES, Scratch, assert_has};

const ANN: &str = "--student 'Ann Lee' --roll 04CS1001";

/// The C game behind `questions`, each `name`, `roll` or `level`. Only a roll number that begins with 04 is accepted.
pub fn install_asking(scratch: &Scratch, name: &str, questions: &[&str], options: &str) {
    let ask = |question: &&str| match *question {
        "name" => "printf 'Name : '; read -r name\n",
        "level" => "printf 'Level (1 = gentle, 2 = fierce): '; read -r level\n",
        _ => {
            "printf 'Roll no : '; read -r roll\n\
             while [ \"${roll#04}\" = \"$roll\" ]; do printf 'Unknown. Try again: '; read -r roll || exit; done\n"
        }
    };
    let questions: String = questions.iter().map(ask).collect();
    scratch.write_executable(name, format!("#!/bin/sh\n{questions}exec ./game ledger=ledger {options}\n"));
}

/// What stands between each `from` and the next `to`.
fn between<'a>(text: &'a str, from: &str, to: &str) -> Vec<&'a str> {
    text.split(from).skip(1).map(|rest| rest.split(to).next().unwrap()).collect()
}

#[test]
fn run_writes_a_page_that_names_stand_ins_and_keeps_earlier_wins() {
    let scratch = Scratch::new();
    scratch.nehmen("run --only nehmen2").exits(0);
    assert_has(&scratch.nehmen("run --only nehmen3").exits(0).stderr, "sessions/stand-ins/report.html");
    let page = scratch.read("sessions/stand-ins/report.html");
    for wanted in [
        "Won: 2 of 2.",
        "Stand-ins, not the original programs.",
        "is on this page for:</strong> nehmen1, nehmen4 and nehmen5",
        "With 100 left, the human takes 16. <span>It was a won position: taking 16 wins.",
        "How to win",
        "<svg",
    ] {
        assert_has(&page, wanted);
    }
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("<script"));
}

#[test]
fn a_win_outranks_a_later_loss_and_shows_the_mistake_and_the_digest() {
    let scratch = Scratch::new();
    let rules = "--sticks 20 --max 5 --rule nehmen";
    let won = scratch.play(&format!("{rules} --attempts 200"), "sticks=20 flaw=9").is("won");
    scratch.play(&format!("{rules} --attempts 1"), "sticks=20").is("lost");
    scratch.nehmen("report sessions --html page.html").exits(0);
    let page = scratch.read("page.html");
    assert_has(&page, "Won: 1 of 1.");
    assert_has(&page, "The decisive mistake: taking");
    assert_has(&page, scratch.cast(won.cast()).header["sha256"].as_str().unwrap());
}

#[test]
fn a_game_that_was_not_won_or_does_not_verify_is_never_shown_as_won() {
    let scratch = Scratch::new();
    let lost = scratch.play("--sticks 20 --max 5 --rule nehmen --attempts 1", "sticks=20").is("lost");
    scratch.nehmen("report sessions").exits(0);
    assert_has(&scratch.read("sessions/report.html"), "<strong>Not won:</strong> game.");

    scratch.write("forged/game.cast", scratch.read(lost.cast()).replace(r#""verdict":"lost""#, r#""verdict":"won""#));
    scratch.write("forged/cut.cast", "{");
    assert_has(&scratch.nehmen("report forged").exits(1).stderr, "cut.cast is left out");
    let page = scratch.read("forged/report.html");
    assert_has(&page, "Won: 0 of 1.");
    assert_has(&page, "not verified");
}

#[test]
fn namesakes_are_told_apart_and_no_recording_is_overwritten() {
    let scratch = Scratch::new();
    scratch.install("old/nim", "");
    scratch.install("new/nim", "fault=crash");
    scratch.play_command(RULES, "old/nim").is("won");
    scratch.play_command(RULES, "new/nim").is("crash");
    scratch.nehmen("report sessions").exits(0);
    assert_has(&scratch.read("sessions/report.html"), "<strong>Not won:</strong> nim (SHA-256 ");
    assert_has(&scratch.nehmen("report sessions --html sessions/nim.cast").exits(2).stderr, "is not a web page");
}

#[test]
fn a_programs_text_stays_text() {
    let scratch = Scratch::new();
    scratch.write_executable("<b>", "#!/bin/sh\nprintf '</pre><script>alert(1)</script>\\007\\n'\nexec ./game\n");
    scratch.play_command(RULES, "'./<b>'").is("won");
    scratch.nehmen("report sessions").exits(0);
    let page = scratch.read("sessions/report.html");
    assert_has(&page, "alert(1)");
    assert!(!page.contains("<script") && !page.contains("<b>") && !page.contains('\x07'), "{page}");
}

#[test]
fn the_name_and_roll_number_go_to_their_questions_in_any_order_and_head_the_page() {
    let scratch = Scratch::new();
    install_asking(&scratch, "five/nehmen2", &["roll", "level", "name"], "sticks=100 max=15");
    install_asking(&scratch, "five/nehmen3", &["name", "roll", "level"], "sticks=100 max=20");
    for report in scratch.nehmen(&format!("run five --only nehmen2,nehmen3 --json {ANN} --answer 2")).exits(0).reports()
    {
        scratch.confirm_win(&report);
        let transcript = scratch.read(report.transcript.as_deref().unwrap());
        ["Name : Ann Lee", "Roll no : 04CS1001", "fierce): 2"].iter().for_each(|line| assert_has(&transcript, line));
        let live = format!("replay {} -- five/{}", report.cast(), report.game);
        scratch.nehmen(&live).exits(0);
    }
    let heading = |page: &str| between(&scratch.read(page), "<p class=\"student\">", "</p>").concat();
    assert_eq!(heading("sessions/report.html"), "<strong>Ann Lee</strong> <span>Roll number 04CS1001</span>");
    scratch.nehmen("report sessions --html again.html").exits(0);
    assert_eq!(heading("again.html"), heading("sessions/report.html"));
    scratch.nehmen("report sessions --student '<b>&'").exits(0);
    assert!(!scratch.read("sessions/report.html").contains("<b>"));
    assert_has(&heading("sessions/report.html"), "04CS1001");

    scratch.play(&format!("{RULES} --student Bo"), "").is("won");
    assert_has(&scratch.nehmen("report sessions").exits(0).stderr, "\"Ann Lee\" and \"Bo\", so give --student");
    assert_eq!(heading("sessions/report.html"), "<span>Roll number 04CS1001</span>");
}

#[test]
fn the_name_and_roll_number_are_typed_while_learning_and_in_place_of_a_profiles() {
    let scratch = Scratch::new();
    install_asking(&scratch, "asks", &["name", "level", "roll"], "");
    scratch.nehmen("learn --budget 600 --answer Bo --answer 1 --answer 0499 --save profile -- ./asks").exits(0);
    for flags in ["", "--profile profile"] {
        let report = scratch.play_command(&format!("{ANN} {flags}"), "./asks").is("won");
        scratch.confirm_win(&report);
        assert_has(
            &scratch.read("sessions/asks.txt"),
            "Name : Ann Lee\nLevel (1 = gentle, 2 = fierce): 1\nRoll no : 04CS1001",
        );
        scratch.nehmen("replay sessions/asks.cast -- ./asks").exits(0);
    }
}

#[test]
fn bad_values_are_refused_before_any_game() {
    let scratch = Scratch::new();
    for (flag, why) in [
        ("--student ' '", "it is empty"),
        ("--roll '1\n2'", "a control character"),
        (&format!("--student {}", "é".repeat(81)), "the limit is 80"),
        ("--variant 4", "give nehmen, plain, own-last"),
    ] {
        assert_has(&scratch.nehmen(&format!("run {flag}")).exits(2).stderr, why);
    }
    assert!(!scratch.has("sessions"));
}

#[test]
fn no_advice_on_flags_is_on_the_page() {
    let scratch = Scratch::new();
    scratch.play(RULES, "voice=questions").is("won").says("--answer");
    scratch.install("mumbles", "fault=mumbles");
    scratch.play_command(&format!("{RULES} --attempts 1"), "./mumbles").is("not-understood").says("--dialect");
    scratch.install("no-rule", "sticks=100 max=23");
    scratch.play_command("--sticks 100 --max 23 --rule nehmen --attempts 1", "./no-rule").is("won");
    scratch.nehmen("report sessions").exits(0);
    let shown = between(&scratch.read("sessions/report.html"), "<main>", "</main>").concat();
    ["The program conceded: ", "could not be judged", "No short rule"].iter().for_each(|said| assert_has(&shown, said));
    assert_eq!(between(&shown, " --", " "), [""; 0]);
}

#[test]
fn our_moves_follow_the_rule_on_the_page_and_the_mistake_is_explained() {
    let scratch = Scratch::new();
    let report = scratch.play("--game nehmen5 --attempts 600", "sticks=100 max=30 first=computer flaw=100").is("won");
    scratch.nehmen("report sessions").exits(0);
    let page = scratch.read("sessions/report.html");
    for wanted in [
        "At move 1 the program took",
        "Taking 7 would have left 93, a safe pile,",
        "<span>1 → 30</span>",
        "<i>2</i> With",
    ] {
        assert_has(&page, wanted);
    }
    assert!(!page.contains("<span>7 → ") && !page.contains("The rule above takes"), "{report:?}");
}

#[test]
fn the_program_on_the_page_agrees_with_the_solver_and_with_the_page() {
    let scratch = Scratch::new();
    scratch.nehmen("run --only nehmen2").exits(0);
    let page = scratch.read("sessions/stand-ins/report.html");
    let entities = [("&#60;", "<"), ("&#62;", ">"), ("&#34;", "\""), ("&#39;", "'"), ("&#38;", "&")];
    let source = between(&page, "<pre class=\"source\">", "</pre>").concat();
    scratch.write("dp.c", entities.iter().fold(source, |source, (entity, sign)| source.replace(entity, sign)));
    let run = |program: &str, args: &str| {
        let output = Command::new(program).args(args.split(' ')).current_dir(scratch.path("")).output().unwrap();
        assert!(output.status.success(), "{program} {args}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    run("cc", &between(&page, "<code>cc ", "</code>").concat());
    let dp = |args: &str| run(scratch.path("dp").to_str().unwrap(), args);

    let rows = between(&page, "<tr><td>nehmen", "</td></tr>");
    let commands = between(&page.replace("</pre>", "\n"), "./dp ", "\n").into_iter().map(dp).collect::<Vec<_>>();
    assert_eq!((rows.len(), commands.len()), (6, 6));
    assert_has(&page, "./dp 100 30 12");
    for (row, printed) in rows.iter().zip(commands) {
        let [.., starts, wins, moves] = row.split("</td><td>").collect::<Vec<_>>()[..] else { panic!("{row}") };
        let result = if starts == wins {
            format!("wins: {}", moves.replace(" or", "").replace(',', ""))
        } else {
            "loses".into()
        };
        assert_eq!(printed, format!("first player {result}\n"), "{row}");
    }

    for bans in [&[][..], &[1], &[2], &[3], &[1, 2], &[1, 3], &[2, 3], &[1, 2, 3]] {
        let digits: String = bans.iter().map(usize::to_string).chain(["0".to_owned()]).collect();
        for (max, misere) in [1, 2, 3, 5, 8].into_iter().flat_map(|max| [(max, false), (max, true)]) {
            let rules = nehmen::Rules::up_to(max).unwrap().forbid_ago(bans).unwrap().misere(misere);
            for pile in [0, 1, 2, 7, 13, 40, 41] {
                let solved = nehmen::solve(&rules, nehmen::Position::opening(pile)).unwrap();
                let moves = solved.winning_moves.iter().fold(String::new(), |all, take| format!("{all} {take}"));
                let wanted = format!("first player {}{moves}\n", if solved.wins { "wins:" } else { "loses" });
                assert_eq!(
                    dp(&format!("{pile} {max} {digits}{}", if misere { " misere" } else { "" })),
                    wanted,
                    "{rules}"
                );
            }
        }
    }
}

#[test]
fn other_games_get_their_own_recurrence_and_a_variant_only_on_request() {
    let scratch = Scratch::new();
    scratch.play_command("--game flags21", "./nehmen host --game flags21 --strength random").is("won");
    scratch.nehmen("report sessions").exits(0);
    let page = scratch.read("sessions/report.html");
    ["W(n) =\n  true   if no move is legal", "./dp 21 3 0 misere"].iter().for_each(|wanted| assert_has(&page, wanted));
    assert!(!page.contains("t ≠") && !page.contains("id=\"variant\""));
    scratch.nehmen("report sessions --variant own-last").exits(0);
    assert_has(&scratch.read("sessions/report.html"), "./dp 21 3 2 misere");

    scratch.nehmen("play --budget 600 --heaps 3,4,5 --out heaps -- ./nehmen host --heaps 3,4,5").exits(0);
    assert_has(&scratch.nehmen("report heaps --variant last-two").exits(0).stderr, "has no variant");
    let page = scratch.read("heaps/report.html");
    assert_has(&page, "W(…, n, …) =\n  false");
    assert!(!page.contains("dp.c") && !page.contains("id=\"variant\""));
}

#[test]
fn a_name_is_typed_as_one_word_only_where_its_spaces_would_derail_the_set_up() {
    let scratch = Scratch::new();
    let word = "printf 'Name : '; read -r name rest";
    for (program, script, shown) in [
        ("ends", format!("{word}; [ -z \"$rest\" ] || exit"), "Name : AnnLee"),
        ("skips", format!("{word}; printf 'Roll no : '; [ -n \"$rest\" ] || read -r roll"), "Roll no : 04CS1001"),
        ("whole", "printf 'Name : '; read -r name; echo \"Hello, $name.\"".to_owned(), "Name : Ann Lee"),
        ("insists", format!("until [ -n \"$rest\" ]; do {word} || exit; done"), "Name : Ann Lee"),
    ] {
        scratch.write_executable(program, format!("#!/bin/sh\n{script}\nexec ./game\n"));
        for rules in [RULES, ""] {
            let won = scratch.play_command(&format!("{rules} {ANN}"), &format!("./{program}")).is("won");
            assert_has(&scratch.read(won.transcript.as_deref().unwrap()), shown);
            scratch.nehmen(&format!("replay {} -- ./{program}", won.cast())).exits(0);
        }
    }
    assert!(!scratch.nehmen("report sessions").exits(0).stderr.contains("warning"));
    assert_has(&scratch.read("sessions/report.html"), "<strong>Ann Lee</strong>");
}

#[test]
fn advice_names_the_flag_for_a_name_or_a_roll_number() {
    let scratch = Scratch::new();
    install_asking(&scratch, "named", &["name"], "");
    scratch.play_command(RULES, "./named").is("won").says("give your own replies with --student.");
    let script =
        "#!/bin/sh\nwhile [ \"$roll\" != 21 ]; do printf 'Roll no : '; read -r roll || exit; done\nexec ./game\n";
    scratch.write_executable("picky", script);
    scratch.play_command(&format!("{RULES} --roll 99"), "./picky").is("won").says("so check --roll");
}

#[test]
fn a_win_under_another_name_is_pointed_out_and_a_nameless_one_replaces_none() {
    let scratch = Scratch::new();
    install_asking(&scratch, "named", &["name"], "");
    scratch.play_command(RULES, "./named").is("won");
    let warning = scratch.nehmen("report sessions --student Ann").exits(0).stderr;
    assert_has(&warning, "\"named\" has \"Student\"");
    scratch.play_command(&format!("{RULES} --student Ann"), "./named").is("won");
    scratch.play_command(RULES, "./named").is("won");
    assert_has(&scratch.read("sessions/named.txt"), "Name : Ann");
    assert!(!scratch.nehmen("report sessions").exits(0).stderr.contains("warning"));
    assert_has(&scratch.read("sessions/report.html"), "Name : Ann");

    scratch.play_command(&format!("{RULES} --answer Bo --out answered"), "./named").is("won");
    scratch.nehmen("report answered").exits(0);
    assert_has(&scratch.read("answered/report.html"), "<strong>Bo</strong>");
}

#[test]
fn the_variant_has_the_starter_that_was_seen_and_a_flood_is_cut_short() {
    let scratch = Scratch::new();
    scratch.write_executable("five/nehmen1", "#!/bin/sh\nseq 5000 | tr 0-9 a-j\nexec ./game sticks=100 max=10\n");
    scratch.nehmen("run five --only nehmen1").exits(0);
    let page = scratch.read("sessions/report.html");
    let starters: Vec<_> = between(&page, "<tr><td>nehmen1", "</td></tr>")
        .iter()
        .map(|row| row.split("</td><td>").nth(2).unwrap())
        .collect();
    assert!(starters.len() == 2 && starters.iter().all(|starter| starter.contains("human")), "{starters:?}");
    assert!(page.contains("lines are left out here") && page.lines().count() < 1000);
}
