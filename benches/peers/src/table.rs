//! The results as text.

use std::io::{self, Write};

use crate::results::{Group, Level};

pub fn write_csv(out: impl Write, groups: &[Group]) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(["group", "workload", "ours_ns", "peer", "peer_ns", "ratio"])?;
    for row in groups.iter().filter(|group| !group.is_extra()).flat_map(|group| &group.rows) {
        let peer = row.fastest_peer();
        let [ours, theirs, ratio] = [row.ours_ns, peer.ns, row.ratio()].map(|x| format!("{x:.3}"));
        out.write_record([&row.group, &row.workload, &ours, &peer.name, &theirs, &ratio])?;
    }
    out.flush()
}

pub fn write_plain(mut out: impl Write, groups: &[Group]) -> io::Result<()> {
    writeln!(
        out,
        "Built for {}. A ratio is the fastest peer's time over ours.",
        Level::BUILT.name()
    )?;
    writeln!(out, "Peers stand fastest first; [n] counts their answers that differ from ours.")?;
    for group in groups {
        writeln!(
            out,
            "\n{:<34} {:>10} {:>6} {:>8}  peers' ns",
            group.name, "ours ns", "ratio", "compared"
        )?;
        for row in &group.rows {
            write!(
                out,
                "  {:<32} {:>10.2} {:>6.2} {:>8}",
                row.workload,
                row.ours_ns,
                row.ratio(),
                row.compared
            )?;
            let mut peers = row.peers.clone();
            peers.sort_by(|a, b| a.ns.total_cmp(&b.ns));
            for peer in peers {
                write!(out, "  {peer}")?;
            }
            writeln!(out, "{}", format!("  {}", row.note).trim_end())?;
        }
    }
    writeln!(
        out,
        "\n{:<34} {:>14} {:>7} {:>11}",
        "group", "geometric mean", "target", "lowest row"
    )?;
    for group in groups {
        let (mean, lowest) = (group.geometric_mean(), group.lowest_ratio());
        let target = group.target().map_or("-".into(), |target| target.to_string());
        let verdict =
            if group.target().is_some_and(|target| mean < target) { "  missed" } else { "" };
        writeln!(out, "{:<34} {mean:>14.2} {target:>7} {lowest:>11.2}{verdict}", group.name)?;
    }
    Ok(())
}
