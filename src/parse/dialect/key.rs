//! The keys of a dialect that hold patterns.

macro_rules! keys {
    ($($key:ident = $name:literal $(with $group:literal)?,)*) => {
        /// A key that holds patterns. `built_in.toml` says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Key { $($key,)* }

        impl Key {
            pub(super) const ALL: &[Self] = &[$(Self::$key,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$key => $name,)* }
            }

            /// The named group that each of its patterns must have.
            pub(super) fn group(self) -> Option<&'static str> {
                match self { $(Self::$key => None $(.or(Some($group)))?,)* }
            }
        }
    };
}

keys! {
    Prompt = "prompt",
    Request = "request",
    Pause = "pause",
    NoPause = "no_pause",
    SetUp = "set_up",
    Menu = "menu" with "take",
    AnotherGame = "another_game",
    Refusal = "refusal",
    Failure = "failure",
    CannotStart = "cannot_start",
    Ignore = "ignore",
    ComputerMove = "computer_move" with "take",
    HumanMove = "human_move" with "take",
    Move = "move" with "take",
    Pile = "pile" with "pile",
    Count = "count" with "pile",
    Total = "total" with "total",
    Start = "start" with "pile",
    Picture = "picture" with "picture",
    Computer = "computer",
    Human = "human",
    Name = "name",
    Filler = "filler",
    Clause = "clause",
    HumanWins = "human_wins",
    ComputerWins = "computer_wins",
    Wins = "wins",
    Loses = "loses",
    Stuck = "stuck",
    Praise = "praise",
    Consolation = "consolation",
}

impl Key {
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name() == name)
    }
}
