//! The results as an SVG chart: a bar for each group's mean and a dot for each of its rows.

use std::io::{self, Write};

use crate::results::{Group, Level};

const WIDTH: f64 = 760.0;
const LEFT: f64 = 160.0;
const RIGHT: f64 = 690.0;
const TOP: f64 = 64.0;
const PITCH: f64 = 26.0;

pub fn write_svg(mut out: impl Write, groups: &[Group]) -> io::Result<()> {
    let groups: Vec<_> = groups.iter().filter(|group| !group.is_extra()).collect();
    // The axis is logarithmic, and spans the powers of two that hold every mark.
    let ratios = groups
        .iter()
        .flat_map(|group| group.rows.iter().map(|row| row.ratio()).chain(group.target()));
    let (low, high) = ratios
        .map(f64::log2)
        .fold((0.0, 1.0), |(low, high), power| (power.floor().min(low), power.ceil().max(high)));
    let x = |ratio: f64| LEFT + (RIGHT - LEFT) * (ratio.log2() - low) / (high - low);
    let bottom = TOP + PITCH * groups.len() as f64;
    let (height, level) = (bottom + 32.0, Level::BUILT.name());
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Speed relative to the fastest peer, built for {level}</text>
<text x="16" y="46" fill="#555">Bars: geometric means. Dots: workloads. Orange marks: targets.</text>"##
    )?;
    for power in low as i32..=high as i32 {
        let ratio = 2f64.powi(power);
        let (x, label, colour) =
            (x(ratio), bottom + 18.0, if power == 0 { "#333" } else { "#ddd" });
        writeln!(
            out,
            r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{colour}"/><text x="{x:.1}" y="{label}" text-anchor="middle">{ratio}×</text>"#
        )?;
    }
    for (index, group) in groups.iter().enumerate() {
        let y = TOP + PITCH * (index as f64 + 0.5);
        let (name, mean, baseline) = (group.name, group.geometric_mean(), y + 4.0);
        let (from, to, end) = (x(1.0), x(mean), WIDTH - 16.0);
        writeln!(
            out,
            r##"<text x="16" y="{baseline}">{name}</text><path d="M{from:.1} {y}H{to:.1}" stroke="#8dbbe0" stroke-width="16"/>
<text x="{end}" y="{baseline}" text-anchor="end" font-weight="bold">{mean:.1}×</text>"##
        )?;
        for row in &group.rows {
            writeln!(
                out,
                r##"<circle cx="{:.1}" cy="{y}" r="2.5" fill="#17456b" opacity="0.6"/>"##,
                x(row.ratio())
            )?;
        }
        if let Some(target) = group.target() {
            writeln!(
                out,
                r##"<path d="M{:.1} {y}v-11v22" stroke="#d95f02" stroke-width="2"/>"##,
                x(target)
            )?;
        }
    }
    writeln!(out, "</svg>")
}
