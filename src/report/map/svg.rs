//! The map as a picture. Its text is only numbers and our own words, so nothing needs escaping.

use std::fmt::{self, Formatter};

use super::{Map, Stop};

// The route's colours are from Okabe and Ito's palette, which colour-blind readers can tell apart.
const PLAYER_COLOURS: [&str; 2] = ["#0072b2", "#009e73"];
const MISTAKE: &str = "#d55e00";
const WON: &str = "#edf0f4";
const LOST: &str = "#7b8794";
const INK: &str = "#1f2933";

const MARGIN: usize = 16;
const TEXT_HEIGHT: usize = 20;
/// A generous width for one character, since a picture cannot measure its text.
const CHAR_WIDTH: usize = 7;
const MIN_WIDTH: usize = 740;
/// Above and below a map of one line, for the arcs of the route.
const ARC_ROOM: usize = 48;

pub(super) struct Picture<'a> {
    map: &'a Map,
    title: String,
    /// The side of a cell.
    cell: usize,
    /// The corner of the cells.
    left: usize,
    top: usize,
    arc_room: usize,
    width: usize,
}

impl<'a> Picture<'a> {
    pub fn new(map: &'a Map) -> Self {
        let cell = (MIN_WIDTH / map.columns()).min(MIN_WIDTH / map.lines.len()).clamp(12, 31);
        let label_length = map.lines.iter().map(|line| line.label().len()).max().unwrap_or(0);
        let left = MARGIN + if map.is_by_last_move() { TEXT_HEIGHT + label_length * CHAR_WIDTH } else { 0 };
        let arc_room = if map.is_by_last_move() || map.route.plies() == 0 { 0 } else { ARC_ROOM };
        let top = MARGIN + 2 * TEXT_HEIGHT + MARGIN + arc_room;
        let width = (left + map.columns() * cell + 2 * MARGIN).max(MIN_WIDTH);
        let title = shortened(format!("Rules: {}", map.rules), (width - 2 * MARGIN) / CHAR_WIDTH);
        Self { map, title, cell, left, top, arc_room, width }
    }

    fn grid_height(&self) -> usize {
        self.map.lines.len() * self.cell
    }

    fn axis_baseline(&self) -> usize {
        self.top + self.grid_height() + self.arc_room + MARGIN
    }

    fn legend_baseline(&self) -> usize {
        self.axis_baseline() + 2 * TEXT_HEIGHT + TEXT_HEIGHT / 2
    }

    fn height(&self) -> usize {
        self.legend_baseline() + self.map.route.mistake().map_or(0, |_| TEXT_HEIGHT) + MARGIN
    }

    fn centre(&self, stop: Stop) -> (f64, f64) {
        let middle = |start: usize, index: usize| start as f64 + (index as f64 + 0.5) * self.cell as f64;
        (middle(self.left, stop.column), middle(self.top, stop.line))
    }

    fn heading(&self, f: &mut Formatter) -> fmt::Result {
        let scope = self.map.scope();
        let baseline = MARGIN + TEXT_HEIGHT / 2;
        writeln!(
            f,
            r#"<text x="{MARGIN}" y="{baseline}" font-size="14" font-weight="bold">Won and lost positions, {scope}</text>"#
        )?;
        writeln!(f, r#"<text x="{MARGIN}" y="{}">{}</text>"#, baseline + TEXT_HEIGHT, self.title)
    }

    fn cells(&self, f: &mut Formatter) -> fmt::Result {
        let Self { cell, left, top, .. } = *self;
        let (width, height) = (self.map.columns() * cell, self.grid_height());
        writeln!(f, r#"<g transform="translate({left} {top})">"#)?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="{WON}"/>"#)?;
        write!(f, r#"<path class="lost" fill="{LOST}" d="M0 0"#)?;
        for (index, line) in self.map.lines.iter().enumerate() {
            for column in (0..line.wins.len()).filter(|&column| !line.wins[column]) {
                write!(f, "M{} {}h{cell}v{cell}h-{cell}z", column * cell, index * cell)?;
            }
        }
        write!(f, "\"/>\n<path stroke=\"#fff\" d=\"")?;
        (0..=width).step_by(cell).try_for_each(|x| write!(f, "M{x} 0v{height}"))?;
        (0..=height).step_by(cell).try_for_each(|y| write!(f, "M0 {y}h{width}"))?;
        writeln!(f, "\"/>\n</g>")
    }

    fn axes(&self, f: &mut Formatter) -> fmt::Result {
        let Self { map, cell, left, top, .. } = *self;
        let number_width = (map.piles.end().to_string().len() + 1) * CHAR_WIDTH;
        let tick = [1, 5, 10].into_iter().find(|tick| tick * cell >= number_width).unwrap_or(20);
        let baseline = self.axis_baseline();
        writeln!(f, r#"<g font-size="10" text-anchor="middle">"#)?;
        for (column, pile) in map.piles.clone().enumerate().step_by(tick) {
            let x = left + column * cell + cell / 2;
            if x >= number_width / 2 && x + number_width / 2 <= self.width {
                writeln!(f, r#"<text x="{x}" y="{baseline}">{pile}</text>"#)?;
            }
        }
        let middle = left + map.columns() * cell / 2;
        writeln!(f, r#"<text x="{middle}" y="{}" font-size="12">pile</text>"#, baseline + TEXT_HEIGHT)?;
        if map.is_by_last_move() {
            let middle = top + self.grid_height() / 2;
            writeln!(
                f,
                r#"<text transform="translate({} {middle}) rotate(-90)" font-size="12">last move</text>"#,
                MARGIN + 8
            )?;
            for (index, line) in map.lines.iter().enumerate() {
                let y = top + index * cell + cell / 2 + 4;
                writeln!(f, r#"<text x="{}" y="{y}" text-anchor="end">{}</text>"#, left - 4, line.label())?;
            }
        }
        writeln!(f, "</g>")
    }

    fn route(&self, f: &mut Formatter) -> fmt::Result {
        for pair in self.map.stops.windows(2) {
            self.arrow(f, pair[0], pair[1])?;
        }
        for &stop in &self.map.stops {
            let ((x, y), radius) = (self.centre(stop), self.stop_radius());
            let fill = if stop.wins { "#fff" } else { INK };
            writeln!(f, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{INK}"/>"#)?;
        }
        Ok(())
    }

    fn stop_radius(&self) -> f64 {
        (self.cell / 6 + 1) as f64
    }

    /// Straight across a grid. Along a single line, one player's moves arc above it and the other's below.
    fn arrow(&self, f: &mut Formatter, from: Stop, to: Stop) -> fmt::Result {
        let ((x0, y0), (x1, y1)) = (self.centre(from), self.centre(to));
        let side = if from.ply.is_multiple_of(2) { -1.0 } else { 1.0 };
        let rise = (self.cell as f64 + (x0 - x1) / 8.0).min(self.arc_room as f64 * 0.7) * side;
        let (bend_x, bend_y) = ((x0 + x1) / 2.0, (y0 + y1) / 2.0 + 2.0 * rise);

        let is_mistake = self.map.route.mistake() == Some(from.ply);
        let (class, colour, weight) = if is_mistake {
            ("mistake", MISTAKE, 4)
        } else {
            ("move", PLAYER_COLOURS[self.map.route.side(from.ply)], 2)
        };
        let angle = (y1 - bend_y).atan2(x1 - bend_x).to_degrees();
        let (tip, head) = (self.stop_radius(), 5 + weight);
        writeln!(f, r#"<g class="{class}" fill="{colour}"><title>{}</title>"#, self.map.route.describe(from.ply))?;
        writeln!(
            f,
            r#"<path d="M{x0} {y0}Q{bend_x} {bend_y:.1} {x1} {y1}" fill="none" stroke="{colour}" stroke-width="{weight}"/>"#
        )?;
        writeln!(
            f,
            r#"<path transform="translate({x1} {y1}) rotate({angle:.0})" d="M-{tip} 0l-{head} -{}v{head}z"/>"#,
            f64::from(head) / 2.0
        )?;
        if is_mistake {
            writeln!(
                f,
                r#"<circle cx="{x0}" cy="{y0}" r="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
                tip + 6.0
            )?;
        }
        if self.arc_room > 0 {
            let y = y0 + rise + 9.0 * side + 4.0;
            writeln!(
                f,
                r#"<text x="{bend_x}" y="{y:.0}" font-size="10" text-anchor="middle">{}</text>"#,
                self.map.route.take(from.ply)
            )?;
        }
        writeln!(f, "</g>")
    }

    fn legend(&self, f: &mut Formatter) -> fmt::Result {
        let route = &self.map.route;
        let square = |fill| format!(r#"<rect y="-10" width="12" height="12" fill="{fill}"/>"#);
        let dot = |fill| format!(r#"<circle cx="6" cy="-4" r="4" fill="{fill}" stroke="{INK}"/>"#);
        let dash = |fill| format!(r#"<rect y="-6" width="14" height="3" fill="{fill}"/>"#);
        let entry = |f: &mut Formatter, x: usize, y: usize, symbol: &str, label: &str| {
            writeln!(f, r#"<g transform="translate({x} {y})">{symbol}<text x="18">{label}</text></g>"#)
        };

        let mut entries = vec![(square(LOST), "player to move loses"), (square(WON), "wins")];
        if route.plies() > 0 {
            entries.extend([(dot(INK), "visited, lost"), (dot("#fff"), "visited, won")]);
            entries.extend([0, 1].map(|ply| (dash(PLAYER_COLOURS[route.side(ply)]), route.player(ply))));
        } else {
            let wins = self.map.stops.iter().any(|stop| stop.wins);
            entries.push(if wins { (dot("#fff"), "this position, won") } else { (dot(INK), "this position, lost") });
        }
        let (mut x, y) = (MARGIN, self.legend_baseline());
        for (symbol, label) in entries {
            entry(f, x, y, &symbol, label)?;
            x += 2 * MARGIN + label.len() * CHAR_WIDTH;
        }
        route.mistake().map_or(Ok(()), |ply| {
            entry(f, MARGIN, y + TEXT_HEIGHT, &dash(MISTAKE), &format!("decisive mistake: {}", route.describe(ply)))
        })
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (width, height) = (self.width, self.height());
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">"#)?;
        writeln!(f, "<title>Won and lost positions, {}</title>", self.map.scope())?;
        writeln!(f, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
        self.heading(f)?;
        self.cells(f)?;
        self.axes(f)?;
        self.route(f)?;
        self.legend(f)?;
        writeln!(f, "</svg>")
    }
}

/// Cuts from the middle, where a long list of amounts would be.
fn shortened(text: String, room: usize) -> String {
    let chars: Vec<_> = text.chars().collect();
    if chars.len() <= room {
        return text;
    }
    let head = room / 4;
    chars[..head].iter().chain(&['…']).chain(&chars[chars.len() - (room - head - 1)..]).collect()
}
