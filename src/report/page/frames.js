// A pipeline's frames: their latency over time, the slowest of them, and the times of each stage.

/** @param {StoredTest} stored @param {[string, string]} curve */
function latencyChart(stored, [key, label]) {
    const points = seriesOf(stored, key);
    const {deadline, count} = stored.measurements[key];
    /** @type {Line[]} */
    const lines = [{label, colour: "kernel", style: "area", points}];
    if (deadline !== undefined && points.length > 0) {
        const ends = [points[0], points[points.length - 1]].map(({x}) => ({x, y: deadline}));
        const late = points.filter(point => Number(point.y) > deadline);
        lines.push({label: "deadline", colour: "warning", style: "limit", points: ends});
        if (late.length > 0) {
            lines.unshift({label: "over the deadline", colour: "bad", style: "dots", points: late});
        }
    }
    const chart = chartOverTime("Frame latency", "the first frame", {unit: "ns", title: "latency", min: 0}, lines);
    return chart && element("div", {}, chart,
        points.length < count && caption("Each step shows the worst of the frames in its stretch of time."));
}

/**
 * A stage's bars stand side by side, since its host and device times may overlap.
 * @param {Table} frames
 */
function stagesChart(frames) {
    const bars = barsOf(frames);
    const stages = [...new Set(bars.map(bar => bar.group))];
    const kinds = [...new Map(bars.map(bar => [bar.label, bar.colour]))].map(([label, colour]) => {
        const own = stages.map(stage => bars.find(bar => bar.group === stage && bar.label === label));
        return {label, colour, values: own.map(bar => bar?.ns ?? null), tips: own.map(bar => `${label}: ${bar?.value}`)};
    });
    const chart = bars.length > 0 && barChart("Stages", stages, {unit: "ns", title: "median of a frame", min: 0}, kinds);
    return chart && element("div", {}, chart, legend(kinds));
}

/** @param {Test} test */
function slowestFrames({slowest}) {
    return slowest && element("div", {id: "slowest"}, subheading("The slowest frames"), ...drawTable(slowest),
        caption("Each names the stage whose time was furthest over its median. Times count from the first frame."));
}

/** @param {Test} test */
function framesSection(test) {
    const {frames} = test;
    return frames && section("frames", "Frames",
        element("p", {class: "phrases"}, ...(frames.summary ?? []).map(([text, tone = ""]) => element("b", {class: tone}, text))),
        ...(frames.curves ?? []).map(curve => whenStored(test, stored => latencyChart(stored, curve))),
        slowestFrames(test), test.slowest && subheading("All frames"), ...drawTable(frames), stagesChart(frames),
        frames.rows?.some(row => row[4] === "waiting") && caption("A stage is waiting from the end of the stages before " +
            "it until it begins, and while its commands are queued behind other work."));
}
