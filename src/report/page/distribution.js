// How a measurement's samples are spread: a histogram, and the samples in order.

/** The key that the reader last picked is kept from case to case. */
let pickedKey = "";

/**
 * Returns a function that counts the samples below a value. A bucket is taken to be evenly filled out to its
 * neighbours, or to 1% from its middle, since whole buckets would fall into the bins like the teeth of a comb.
 * @param {[number, number][]} sketch @returns {(edge: number) => number}
 */
function sketchRank(sketch) {
    const spans = sketch.map(([middle, count], index) => {
        const reach = Math.abs(middle) / 100;
        return {count, low: Math.max(middle - reach, (middle + (sketch[index - 1]?.[0] ?? -Infinity)) / 2),
                high: Math.min(middle + reach, (middle + (sketch[index + 1]?.[0] ?? Infinity)) / 2)};
    });
    return edge => spans.reduce((sum, {count, low, high}) =>
        sum + (edge <= low ? 0 : edge >= high ? count : count * (edge - low) / (high - low)), 0);
}

/**
 * Every sample is in a bin. A long tail gets bins of equal ratio.
 * @param {Measurement} measurement
 */
function histogramOf({min, max, count, raw, sketch = []}) {
    const log = min > 0 && max / min > 5;
    const isWhole = !log && raw?.every(Number.isInteger);
    const wanted = Math.min(Math.max(Math.round(2.5 * Math.sqrt(count)), 8), 60);
    const width = isWhole ? Math.ceil((max - min + 1) / wanted) : (max - min) / wanted;
    const bins = isWhole ? Math.ceil((max - min + 1) / width) : wanted;
    const edges = Array.from({length: bins + 1}, (_, index) =>
        log ? min * (max / min) ** (index / bins) : min - (isWhole ? 0.5 : 0) + width * index);
    const rank = raw ? (/** @type {number} */ edge) => raw.filter(sample => sample < edge).length : sketchRank(sketch);
    const below = edges.map((edge, index) => index === 0 ? 0 : index === bins ? count : Math.round(rank(edge)));
    return {log, edges, counts: below.slice(1).map((upTo, index) => upTo - below[index])};
}

/** @param {string} key @param {Measurement} measurement */
function distributionOf(key, measurement) {
    const {unit, count, raw, min, max} = measurement;
    const statistics = statisticsOf(measurement);
    if (min === max) {
        return [caption(`All ${countText(count)} samples are ${statistics[0][1]}.`)];
    }
    const {log, edges, counts} = histogramOf(measurement);
    const points = edges.map((x, index) => {
        const bin = Math.min(index, counts.length - 1);
        const range = `${amountText(edges[bin], unit)} to ${amountText(edges[bin + 1], unit)}`;
        return {x, y: counts[bin], tip: `${range}: ${raw ? "" : "about "}${counted(counts[bin], "sample")}`};
    });
    const rules = [{x: measurement.median, label: "median"}, {x: measurement.p99, label: "p99"}];
    const histogram = lineChart("Histogram", {unit, title: "value", log, min: edges[0], max: edges[counts.length]},
        {unit: "count", title: "samples", min: 0, whole: true},
        [{label: key, colour: "kernel", style: "area", points}], rules);
    const inOrder = raw && lineChart("Samples in order",
        {unit: "count", title: "sample", min: 1, max: count, whole: true}, {unit, title: "value", log},
        [{label: key, colour: "kernel", style: "dots",
          points: raw.map((y, index) => ({x: index + 1, y}))}]);
    return [element("div", {class: "pair"}, histogram, inOrder),
            caption(dotted(counted(count, "sample"), ...statistics.map(each => each.join(" ")), doubtsOf(measurement),
                           !raw && "from a sketch: values are within 1%, and their order is not kept"))];
}

/** @param {StoredTest} stored */
function distributionPicker(stored) {
    const choices = measurementsOf(stored).filter(([, each]) => each.count > 1 && (each.raw || each.sketch));
    const preferred = [choices.findIndex(([key]) => key === pickedKey),
                       ...["frame_latency", "wall_time", "all_kernels"].map(subject =>
                           choices.findIndex(([, each]) => each.subject === subject))];
    const picker = fill(element("select", {"aria-label": "Measurement"}), choices.map(([key]) => new Option(key)));
    picker.selectedIndex = preferred.find(index => index >= 0) ?? 0;
    const charts = element("div", {});
    const show = () => fill(charts, distributionOf(...choices[picker.selectedIndex]));
    picker.addEventListener("change", () => {
        [pickedKey] = choices[picker.selectedIndex];
        show();
        drawCharts();
    });
    return choices.length > 0 && section("distribution", "Distribution", picker, show());
}

/** @param {Test} test */
function distributionSection(test) {
    return test.figures && chartLibrary() &&
        whenStored(test, distributionPicker, section("distribution", "Distribution", caption(WAITING)));
}
