// Frames: their latency against the deadline, and the time of each stage.

const STAGE_TIMES = [
    {label: "host", subject: "stage_host", colour: "host"},
    {label: "device", subject: "stage_device", colour: "kernel"},
    {label: "waiting", subject: "stage_waiting", colour: "idle"},
];

/** @param {Test} test @param {Measurement} latency */
function latencyChart(test, latency) {
    const points = seriesOf(test, latency);
    if (points.length === 0) {
        return null;
    }
    /** @type {Line[]} */
    const lines = [{label: "worst latency", colour: "kernel", style: "area", points}];
    const {deadline} = latency;
    if (deadline !== undefined) {
        const ends = [points[0], points[points.length - 1]].map(({x}) => ({x, y: deadline}));
        const late = points.filter(point => Number(point.y) > deadline);
        lines.push({label: "deadline", colour: "warning", style: "limit", points: ends});
        if (late.length > 0) {
            lines.unshift({label: "over the deadline", colour: "bad", style: "dots", points: late});
        }
    }
    const chart = lineChart("Frame latency", secondsAxis(points), {unit: "ns", title: "latency", min: 0}, lines);
    return chart && element("div", {}, chart,
        points.length < latency.count && caption("Each step shows the worst of the frames in its stretch of time."));
}

/** @param {Test} test */
function stagesOf(test) {
    const figures = STAGE_TIMES.flatMap(time => allOf(test, time.subject))
        .sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
    const stages = [...new Set(figures.map(figure => figure.name ?? ""))];
    const times = STAGE_TIMES.map(time => ({...time, figures: stages.map(stage => namedOf(test, time.subject, stage))}))
        .filter(time => time.figures.some(Boolean));
    // Side by side, since a stage's host and device times may overlap.
    const chart = stages.length > 0 && barChart("Stages", stages, {unit: "ns", title: "median of a frame", min: 0},
        times.map(time => ({...time, values: time.figures.map(figure => figure?.median ?? null),
                            tips: time.figures.map(figure => `${time.label}: ${figureText(figure)}`)})));
    const rows = stages.map((stage, index) => {
        const own = times.map(time => time.figures[index]);
        return [rowLabel(stage, 0, ...own), ...own.flatMap(figure => [figureText(figure), figureText(figure, "p99")])];
    });
    return [chart, chart && legend(times),
            table(["stage", ...times.flatMap(({label}) => [`${label} median`, "p99"])], rows)];
}

/** @param {Test} test */
function framesSection(test) {
    const [latency, rate, lost, missed, energy] =
        ["frame_latency", "frame_rate", "frames_lost", "frames_missed", "frame_energy"]
            .map(subject => oneOf(test, subject));
    const deadline = latency?.deadline !== undefined ? `deadline ${amountText(latency.deadline, "ns")}` : "";
    const statistics = /** @type {const} */ (["min", "median", "mean", "rms", "p99", "max"]);
    return section("frames", "Frames",
        tiles(tile("latency", figureText(latency), dotted("median", ...doubtsOf(latency))),
              tile("frames a second", figureText(rate && {...rate, unit: ""}, "mean"), dotted(...doubtsOf(rate))),
              tile("missed", figureText(missed, "sum"), dotted(deadline, ...doubtsOf(missed)),
                   missed?.sum ? "bad" : missed?.partial ? "warning" : "good"),
              tile("lost", figureText(lost, "sum"), dotted(...doubtsOf(lost)), lost?.sum ? "bad" : ""),
              tile("energy a frame", figureText(energy, "mean"), dotted(marginText(energy), ...doubtsOf(energy)))),
        latency && latencyChart(test, latency),
        latency && table(["", "frames", "min", "median", "mean", "RMS", "p99", "max"],
                         [[rowLabel("latency", 0, latency), countText(latency.count),
                           ...statistics.map(statistic => figureText(latency, statistic))]]),
        ...stagesOf(test));
}
