//! The referee's tests: a corpus of dialogues, and properties over simulated programs.
//!
//! Both reach the referee only through the adapters in this file.

mod corpus;
mod dialogues;
mod properties;
mod script;
mod simulate;
mod truth;

use std::sync::Arc;

use super::{Referee, Ruling};
use crate::event::{Event, Exit, Reply, Wait};
use crate::parse::dialect::{Dialect, Source, for_tests};
use crate::reader::talk::Setup;
use crate::theory::game::{Bid, Opening, Rules};

type Step = crate::reader::talk::Step<Ruling>;

fn setup(rules: Rules, sticks: u64) -> Setup {
    Setup::new(rules, Opening::pile(Some(sticks)), for_tests())
}

/// The built-in dialect with a user's file laid over it.
fn dialect(file: &str) -> Result<Arc<Dialect>, String> {
    let compiled = Source::built_in().and_then(|source| source.with_file(file)).and_then(Dialect::compile);
    compiled.map(Arc::new).map_err(|error| error.to_string())
}

fn referee(setup: Setup) -> Referee {
    Referee::new(Arc::new(setup), Arc::default())
}

impl Referee {
    fn hear(&mut self, output: &str) -> Step {
        self.feed(&Event::Output(output.replace('\n', "\r\n")))
    }

    /// The program blocks, and stays blocked for as long as the referee listens.
    fn wait(&mut self) -> Step {
        match self.feed(&Event::Waiting(Wait::Blocked)) {
            Step::Listen => self.feed(&Event::Waiting(Wait::Settled)),
            step => step,
        }
    }

    fn exit(&mut self, exit: Exit) -> Step {
        self.feed(&Event::Exited(exit))
    }

    fn hang(&mut self) -> Step {
        self.feed(&Event::TimedOut)
    }

    fn answer(&mut self, answer: &str) -> Step {
        self.feed(&Event::Answer(answer.to_owned()))
    }

    /// Our move, or an audit's illegal amount.
    fn take(&mut self, take: i64) -> Step {
        self.feed(&self.talk.event_for(Reply::Take(take.into())))
    }

    fn take_from(&mut self, heap: u8, take: i64) -> Step {
        self.feed(&self.talk.event_for(Reply::Take(Bid { heap: Some(heap - 1), take })))
    }

    /// An audit's reply that is no amount.
    fn junk(&mut self, typed: &str) -> Step {
        self.feed(&Event::Junk(typed.to_owned()))
    }

    /// The referee wants a move, and we give none.
    fn give_up(&mut self) -> Step {
        self.feed(&Event::Left)
    }

    /// What we may take, as the referee sees the game.
    fn choices(&self) -> Vec<u32> {
        if !self.talk.telling_moves().is_empty() {
            return self.talk.telling_moves().iter().map(|chosen| chosen.take).collect();
        }
        self.talk.game().map(|game| game.rules().legal_moves(game.position()).collect()).unwrap_or_default()
    }
}
