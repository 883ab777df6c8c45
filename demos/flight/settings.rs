//! What Setup chooses, and the file that keeps it.

use mode13::guest::Pc;
use mode13::kit::saved::Saved;
use mode13::kit::timer::Timer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Keyboard,
    Mouse,
    Joystick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Card {
    Blaster,
    AdLib,
    Speaker,
    Silent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Low,
    Medium,
    High,
    Ultra,
}

/// One line of Setup, and of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Input,
    Climb,
    Card,
    Rate,
    Voices,
    Volume,
    Detail,
}

impl Setting {
    pub const ALL: [Setting; 7] = {
        use Setting::*;
        [Input, Climb, Card, Rate, Voices, Volume, Detail]
    };

    pub fn named(name: &str) -> Option<Setting> {
        Setting::ALL.into_iter().find(|setting| setting.words().0.eq_ignore_ascii_case(name))
    }

    /// Its word in the file, and those of its choices.
    pub fn words(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Setting::Input => ("input", &["keyboard", "mouse", "joystick"]),
            Setting::Climb => ("climb", &["down", "up"]),
            Setting::Card => ("card", &["blaster", "adlib", "speaker", "none"]),
            Setting::Rate => ("rate", &["8000", "11025", "22050", "44100"]),
            Setting::Voices => ("voices", &["2", "4", "8", "16"]),
            Setting::Volume => {
                ("volume", &["0", "10", "20", "30", "40", "50", "60", "70", "80", "90", "100"])
            }
            Setting::Detail => ("detail", &["low", "medium", "high", "ultra"]),
        }
    }
}

/// Which choice has been made for each setting. One that has none takes its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices([Option<usize>; Setting::ALL.len()]);

impl Choices {
    /// Takes what differs between two settings. The rest are left to suit whichever machine the game is run on.
    pub fn take_changes(&mut self, before: Settings, after: Settings) {
        for (choice, (old, new)) in self.0.iter_mut().zip(before.0.into_iter().zip(after.0)) {
            *choice = Some(new).filter(|&new| new != old).or(*choice);
        }
    }

    /// Takes a choice by its word. The error says which words there are.
    pub fn choose(&mut self, setting: Setting, value: &str) -> Result<(), String> {
        let (name, words) = setting.words();
        let choice = words.iter().position(|word| word.eq_ignore_ascii_case(value));
        self.0[setting as usize] = Some(choice.ok_or(format!("{name} must be one of {}", words.join(", ")))?);
        Ok(())
    }
}

impl Saved for Choices {
    const FILE: &str = "FLIGHT.CFG";
    const VERSION: u32 = 1;

    fn from_lines(lines: &[&str]) -> Result<Choices, String> {
        let mut choices = Choices::default();
        for line in lines {
            let (name, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let setting = Setting::named(name).ok_or(format!("there is no setting {name:?}"))?;
            choices.choose(setting, value.trim())?;
        }
        Ok(choices)
    }

    fn to_lines(&self) -> Vec<String> {
        let made = Setting::ALL.map(Setting::words).into_iter().zip(self.0);
        made.filter_map(|((name, words), choice)| Some(format!("{name} {}", words[choice?]))).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings([usize; Setting::ALL.len()]);

impl Settings {
    /// The defaults, which depend on how fast the CPU is and on whether there is a joystick.
    pub fn suited(pc: &mut Pc, timer: Timer, has_joystick: bool) -> Settings {
        let [detail, rate, voices] = match speed(pc, timer) {
            ..25.0 => ["detail low", "rate 11025", "voices 4"],
            ..55.0 => ["detail medium", "rate 11025", "voices 4"],
            ..140.0 => ["detail high", "rate 22050", "voices 8"],
            _ => ["detail ultra", "rate 44100", "voices 16"],
        };
        let input = if has_joystick { "input joystick" } else { "input keyboard" };
        let lines = [input, "climb down", "card blaster", rate, voices, "volume 70", detail];
        Settings(Default::default()).with(Choices::from_lines(&lines).expect("the defaults are well spelt"))
    }

    pub fn with(self, choices: Choices) -> Settings {
        Settings(std::array::from_fn(|setting| choices.0[setting].unwrap_or(self.0[setting])))
    }

    /// Moves to the next choice or the one before, if there is one.
    pub fn shift(&mut self, setting: Setting, by: isize) {
        let choice = &mut self.0[setting as usize];
        *choice = choice.saturating_add_signed(by).min(setting.words().1.len() - 1);
    }

    pub fn choice(&self, setting: Setting) -> usize {
        self.0[setting as usize]
    }

    pub fn number(&self, setting: Setting) -> u32 {
        setting.words().1[self.choice(setting)].parse().expect("this setting's words are numbers")
    }

    pub fn device(&self) -> Device {
        [Device::Keyboard, Device::Mouse, Device::Joystick][self.choice(Setting::Input)]
    }

    /// Whether pulling back climbs, as in an aircraft.
    pub fn pulls_to_climb(&self) -> bool {
        self.choice(Setting::Climb) == 0
    }

    pub fn card(&self) -> Card {
        [Card::Blaster, Card::AdLib, Card::Speaker, Card::Silent][self.choice(Setting::Card)]
    }

    pub fn detail(&self) -> Detail {
        [Detail::Low, Detail::Medium, Detail::High, Detail::Ultra][self.choice(Setting::Detail)]
    }
}

/// The megahertz of the 486 that would compute as fast as the main line now does.
pub fn speed(pc: &mut Pc, timer: Timer) -> f64 {
    const JOB_CLOCKS: u64 = 6_000_000;
    let began = timer.seconds(pc);
    pc.work(JOB_CLOCKS);
    JOB_CLOCKS as f64 / 1e6 / (timer.seconds(pc) - began)
}
