//! The map for a page, which gives it its caption, its key and its colours. Its text is only numbers and our own words.
//!
//! It is drawn twice: lying for a wide screen and for paper, and upright for a phone, where the piles run down.

use std::fmt::{self, Formatter};

use super::{Map, Stop};

/// The room for the cells across a phone, and along a wide screen.
const NARROW: f64 = 290.0;
const WIDE: f64 = 960.0;
const SMALLEST_CELL: f64 = 6.0;
const LARGEST_CELL: f64 = 26.0;
/// The room for one line of text, and a generous width for one digit.
const TEXT_HEIGHT: f64 = 17.0;
const DIGIT_WIDTH: f64 = 8.0;
/// On each side of a map of one line, for the arcs of the route.
const ARC_ROOM: f64 = 44.0;
/// Of the circle around a move's number.
const NUMBER_RADIUS: f64 = 8.5;

pub(crate) struct Figure {
    /// "by pile and last move".
    pub scope: String,
    pub lying: String,
    pub upright: String,
    pub has_mistake: bool,
}

impl Figure {
    pub(super) fn new(map: &Map) -> Self {
        let [lying, upright] = [false, true].map(|is_upright| Drawing::new(map, is_upright).to_string());
        Self { scope: map.scope(), lying, upright, has_mistake: map.route.mistake().is_some() }
    }
}

type Point = (f64, f64);

/// A place is given by how far it is *along* the piles, and *across* the last moves.
struct Drawing<'a> {
    map: &'a Map,
    is_upright: bool,
    /// The sides of a cell.
    along: f64,
    across: f64,
    arc_room: f64,
    /// The corner of the cells.
    corner: Point,
}

impl<'a> Drawing<'a> {
    fn new(map: &'a Map, is_upright: bool) -> Self {
        let fit = |room: f64, cells: usize| (room / cells as f64).floor().clamp(SMALLEST_CELL, LARGEST_CELL);
        let (along, across) = (fit(WIDE, map.columns()), fit(NARROW, map.lines.len()));
        let (along, across) = if is_upright { (along.max(10.0), across) } else { (along, across.min(2.0 * along)) };
        let arc_room = if map.is_by_last_move() { 0.0 } else { ARC_ROOM };
        let longest_line = map.lines.iter().map(|line| line.label().len()).max().unwrap_or(0);
        let digits = if is_upright { map.piles.end().to_string().len() } else { longest_line };
        let labels = TEXT_HEIGHT + 6.0 + digits as f64 * DIGIT_WIDTH;
        let corner = match (is_upright, map.is_by_last_move()) {
            (true, true) => (labels, 2.5 * TEXT_HEIGHT),
            (true, false) => (labels + arc_room, TEXT_HEIGHT),
            (false, true) => (labels, TEXT_HEIGHT),
            (false, false) => (Self::pile_width(map) / 2.0, arc_room),
        };
        Self { map, is_upright, along, across, arc_room, corner }
    }

    fn pile_width(map: &Map) -> f64 {
        (map.piles.end().to_string().len() + 1) as f64 * DIGIT_WIDTH
    }

    fn length(&self) -> f64 {
        self.map.columns() as f64 * self.along
    }

    fn breadth(&self) -> f64 {
        self.map.lines.len() as f64 * self.across
    }

    /// Upright, the largest pile is at the top, so that the game reads downwards.
    fn point(&self, along: f64, across: f64) -> Point {
        let (x, y) = if self.is_upright { (across, self.length() - along) } else { (along, across) };
        (self.corner.0 + x, self.corner.1 + y)
    }

    fn centre(&self, stop: Stop) -> (f64, f64) {
        ((stop.column as f64 + 0.5) * self.along, (stop.line as f64 + 0.5) * self.across)
    }

    fn size(&self) -> Point {
        let (x, y) = self.corner;
        if self.is_upright {
            (x + self.breadth() + self.arc_room + NUMBER_RADIUS, y + self.length() + TEXT_HEIGHT)
        } else {
            (
                x + self.length() + Self::pile_width(self.map) / 2.0,
                y + self.breadth() + self.arc_room + 2.5 * TEXT_HEIGHT,
            )
        }
    }

    fn rectangle(&self, f: &mut Formatter, from: (f64, f64), to: (f64, f64)) -> fmt::Result {
        let ((x0, y0), (x1, y1)) = (self.point(from.0, from.1), self.point(to.0, to.1));
        write!(f, "M{x0} {y0}H{x1}V{y1}H{x0}z")
    }

    fn cells(&self, f: &mut Formatter) -> fmt::Result {
        let Self { map, along, across, .. } = *self;
        write!(f, r#"<path class="won" d=""#)?;
        self.rectangle(f, (0.0, 0.0), (self.length(), self.breadth()))?;
        write!(f, "\"/>\n<path class=\"lost\" d=\"M0 0")?;
        for (index, line) in map.lines.iter().enumerate() {
            for column in (0..line.wins.len()).filter(|&column| !line.wins[column]) {
                let from = (column as f64 * along, index as f64 * across);
                self.rectangle(f, from, (from.0 + along, from.1 + across))?;
            }
        }
        writeln!(f, "\"/>")
    }

    fn axes(&self, f: &mut Formatter) -> fmt::Result {
        let Self { map, is_upright, .. } = *self;
        let every =
            |cell: f64, room: f64| [1, 2, 5, 10, 20].into_iter().find(|&n| n as f64 * cell >= room).unwrap_or(50);
        let mut text = |(x, y): Point, anchor: &str, is_turned: bool, words: &str| {
            let turn = if is_turned { " rotate(-90)" } else { "" };
            writeln!(f, r#"<text transform="translate({x} {y}){turn}" text-anchor="{anchor}">{words}</text>"#)
        };
        let (pile_room, pile_side, anchor) = if is_upright {
            (2.0 * TEXT_HEIGHT, -self.arc_room - 6.0, "end")
        } else {
            (Self::pile_width(map), self.breadth() + self.arc_room + 0.8 * TEXT_HEIGHT, "middle")
        };
        for (column, pile) in map.piles.clone().enumerate().step_by(every(self.along, pile_room)) {
            text(self.point((column as f64 + 0.5) * self.along, pile_side), anchor, false, &pile.to_string())?;
        }
        let (x, y) = self.point(self.length() / 2.0, pile_side + TEXT_HEIGHT);
        text((if is_upright { TEXT_HEIGHT / 2.0 } else { x }, y), "middle", is_upright, "pile")?;
        if !map.is_by_last_move() {
            return Ok(());
        }
        let (line_room, line_side, anchor) = if is_upright {
            (4.0 * DIGIT_WIDTH, self.length() + 0.8 * TEXT_HEIGHT, "middle")
        } else {
            (0.8 * TEXT_HEIGHT, -6.0, "end")
        };
        for (index, line) in map.lines.iter().enumerate().step_by(every(self.across, line_room)) {
            text(self.point(line_side, (index as f64 + 0.5) * self.across), anchor, false, &line.label())?;
        }
        let (x, y) = self.point(line_side + TEXT_HEIGHT, self.breadth() / 2.0);
        text((if is_upright { x } else { TEXT_HEIGHT / 2.0 }, y), "middle", !is_upright, "last move")
    }

    /// Straight across a grid. Along a single line, each side's moves arc on a side of their own.
    fn arrow(&self, f: &mut Formatter, from: Stop, to: Stop) -> Result<Point, fmt::Error> {
        let (start, end) = (self.centre(from), self.centre(to));
        let side = if self.map.route.side(from.ply) == 0 { -1.0 } else { 1.0 };
        let rise = (self.across + (start.0 - end.0) / 8.0).max(20.0).min(self.arc_room * 0.8) * side;
        let middle = |rise: f64| self.point((start.0 + end.0) / 2.0, (start.1 + end.1) / 2.0 + rise);
        let ((x0, y0), (x1, y1), (x, y)) = (self.point(start.0, start.1), self.point(end.0, end.1), middle(2.0 * rise));
        let angle = (y1 - y).atan2(x1 - x).to_degrees();
        writeln!(f, r#"<g class="{}"><title>{}</title>"#, self.class(from.ply), self.map.route.describe(from.ply))?;
        writeln!(f, r#"<path class="shaft" d="M{x0} {y0}Q{x:.1} {y:.1} {x1} {y1}"/>"#)?;
        writeln!(f, r#"<path transform="translate({x1} {y1}) rotate({angle:.0})" d="M-3 0l-9 -4v8z"/></g>"#)?;
        Ok(middle(rise))
    }

    fn class(&self, ply: usize) -> String {
        let route = &self.map.route;
        format!("{}{}", route.player(ply), if route.mistake() == Some(ply) { " decisive" } else { "" })
    }

    fn route(&self, f: &mut Formatter) -> fmt::Result {
        let mut numbers = Vec::new();
        for pair in self.map.stops.windows(2) {
            numbers.push((pair[0].ply, self.arrow(f, pair[0], pair[1])?));
        }
        for &stop in &self.map.stops {
            let (along, across) = self.centre(stop);
            let ((x, y), class) = (self.point(along, across), if stop.wins { "stop" } else { "stop dark" });
            writeln!(f, r#"<circle class="{class}" cx="{x}" cy="{y}" r="3"/>"#)?;
        }
        // A number that would cover another is left out, but never the mistake's.
        numbers.sort_by_key(|&(ply, _)| self.map.route.mistake() != Some(ply));
        let mut taken: Vec<Point> = Vec::new();
        for (ply, (x, y)) in numbers {
            let radius = NUMBER_RADIUS.max((ply + 1).to_string().len() as f64 * 3.6);
            if taken.iter().all(|other| (other.0 - x).hypot(other.1 - y) >= 1.8 * radius) {
                write!(f, r#"<g class="number {}" transform="translate({x:.1} {y:.1})">"#, self.class(ply))?;
                writeln!(f, r#"<circle r="{radius}"/><text>{}</text></g>"#, ply + 1)?;
                taken.push((x, y));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let ((width, height), class) = (self.size(), if self.is_upright { "upright" } else { "lying" });
        write!(f, r#"<svg class="{class}" role="img" aria-label="Won and lost positions, {}" "#, self.map.scope())?;
        writeln!(f, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#)?;
        self.cells(f)?;
        self.axes(f)?;
        self.route(f)?;
        writeln!(f, "</svg>")
    }
}
