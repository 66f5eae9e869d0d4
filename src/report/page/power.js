// Each rail's energy, and its power over time.

/** @param {Test} test @param {Measurement} measurement @returns {Point[]} */
function seriesOf(test, measurement) {
    return (test.series?.[measurement.key]?.points ?? []).map(([x, y]) => ({x, y}));
}

/** @param {Point[]} points @returns {Axis} */
function secondsAxis(points) {
    const xs = points.map(point => point.x);
    const [min, max] = [Math.min(...xs), Math.max(...xs)];
    return {unit: "s", title: "time from the start", ...min < max && {min, max}};
}

/** @param {Test} test */
function powerSection(test) {
    const rank = (/** @type {Measurement} */ rail) => rail.name === "[total]" ? 0 : rail.in_total ? 1 : 2;
    const figures = [...allOf(test, "energy"), ...allOf(test, "power")].sort((a, b) => rank(a) - rank(b));
    const rails = figures.filter((figure, index) => figures.findIndex(each => each.name === figure.name) === index);
    if (rails.length === 0) {
        return null;
    }
    const labelOf = (/** @type {Measurement} */ rail) => rank(rail) === 0 ? "total" : rail.name ?? rail.key;

    const colours = ["power", "kernel", "transfer", "host", "host-2", "kernel-3", "wall", "kernel-2", "host-3"];
    const powers = rails.flatMap(rail => namedOf(test, "power", rail.name) ?? [])
        .filter(power => seriesOf(test, power).length > 0);
    const totalRepeats = powers.filter(power => power.in_total).length === 1; // it would hide its only part
    /** @type {Line[]} */
    const lines = powers.filter(power => rank(power) > 0 || !totalRepeats).map((power, index) => ({
        label: [labelOf(power), ...doubtsOf(power)].join(", "), colour: colours[index % colours.length],
        style: index === 0 ? "area" : "steps", points: seriesOf(test, power)}));
    const chart = lines.length > 0 && lineChart("Power over time", secondsAxis(lines.flatMap(line => line.points)),
                                                {unit: "W", title: "power", min: 0}, lines);

    const rows = rails.map(rail => {
        const [energy, ...others] = ["energy", "power", "idle_power", "energy_above_idle", "work_per_energy"]
            .map(subject => namedOf(test, subject, rail.name));
        return [rowLabel(labelOf(rail), Math.min(rank(rail), 1), energy, ...others), figureText(energy, "mean"),
                marginText(energy), ...others.map(figure => figureText(figure, "mean")),
                dotted(rail.variant, rank(rail) === 2 && "not in the total")];
    });
    const {updates, window_ns: window, busy_share: busy} = rails[0];
    return section("power", "Power", chart,
        table(["rail", "energy", "±", "mean power", "idle", "above idle", "work", ""], rows),
        caption(dotted(!test.whole_program && "Energy is for one iteration",
                       updates && window && `${counted(updates, "sensor update")} in ${amountText(window, "ns", 3)}`,
                       busy !== undefined && `the device was about ${percentText(busy)} busy`)));
}
