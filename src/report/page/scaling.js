// How a case's time changes with each of its parameters, while the others stay as they are.

const SCALED_TIMES = [
    {label: "wall clock", subject: "wall_time", colour: "wall"},
    {label: "kernels", subject: "all_kernels", colour: "kernel"},
    {label: "transfers", subject: "all_transfers", colour: "transfer"},
    {label: "frame latency", subject: "frame_latency", colour: "host"},
];

/**
 * A test's name has each value exactly, where JavaScript would round a 64-bit one.
 * @param {Test} test @returns {{base: string, values: Map<string, string>}}
 */
function settingOf({name, parameters = {}}) {
    const at = Object.keys(parameters).length > 0 ? name.lastIndexOf("@") : -1;
    const plain = (/** @type {string} */ text) => text.replace(/%(25|3A|3D|40)/g, code => decodeURIComponent(code));
    const pairs = at < 0 ? [] : name.slice(at + 1).split(":").map(pair => pair.split("=").map(plain));
    return {base: at < 0 ? name : name.slice(0, at), values: new Map(pairs.map(([key, value = ""]) => [key, value]))};
}

/**
 * Those that differ in this parameter alone.
 * @param {Test} test @param {Test[]} tests @param {string} parameter
 */
function sweepOf(test, tests, parameter) {
    const own = settingOf(test);
    const machineOf = (/** @type {Test} */ each) => JSON.stringify([each.host, deviceNames(each)]);
    return tests.filter(other => other.name.startsWith(`${own.base}@`)).flatMap(other => {
        const {base, values} = settingOf(other);
        const isAlike = base === own.base && values.size === own.values.size && values.has(parameter) &&
            [...own.values].every(([name, value]) => name === parameter || values.get(name) === value);
        const isElsewhere = other.shown.length > 0 && machineOf(other) !== machineOf(test);
        const isVaried = typeof other.parameters?.[parameter] !== "number"; // a sweep over devices, perhaps
        return isAlike && (isVaried || !isElsewhere)
            ? [{test: other, text: values.get(parameter) ?? "", value: other.parameters?.[parameter]}] : [];
    });
}

/** @param {Test} test @param {Test[]} tests @param {string} parameter */
function scalingOver(test, tests, parameter) {
    const sweep = sweepOf(test, tests, parameter);
    const isNumeric = sweep.every(({value}) => typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER);
    if (isNumeric) {
        sweep.sort((a, b) => Number(a.value) - Number(b.value));
    }
    const times = SCALED_TIMES.map(time => ({...time, figures: sweep.map(step => oneOf(step.test, time.subject))}))
        .filter(({figures}) => figures.some(figure => figure?.median) && figures.filter(Boolean).length > 1)
        .map(time => ({...time, values: time.figures.map(figure => figure?.median ?? null),
                       tips: time.figures.map((figure, index) =>
                           dotted(`${parameter}=${sweep[index].text}`, `${time.label}: ${figureText(figure)}`,
                                  reachText(figure)))}));
    if (times.length === 0) {
        return null;
    }

    const title = `Scaling over ${parameter}`;
    const spansWidely = (/** @type {number[]} */ values) =>
        Math.min(...values) > 0 && Math.max(...values) / Math.min(...values) >= 8;
    const xs = sweep.map(step => Number(step.value));
    const ys = times.flatMap(time => time.values).flatMap(value => value ?? []);
    const across = {unit: "count", title: parameter, log: spansWidely(xs), min: xs[0], max: xs.slice(-1)[0], ticks: xs};
    const medians = {unit: "ns", title: "median", min: 0};
    const chart = isNumeric
        ? lineChart(title, across, {...medians, log: spansWidely(ys)},
            times.map(({label, colour, values, tips, figures}) => ({label, colour, style: "line", points:
                xs.map((x, i) => ({x, y: values[i], tip: tips[i], doubtful: doubtsOf(figures[i]).length > 0}))})))
        : sweep.length <= 40 && barChart(title, sweep.map(step => step.text), medians, times);
    const rows = sweep.map((step, index) => {
        const label = rowLabel(step.text, 0, ...times.map(time => time.figures[index]));
        label.classList.toggle("total", step.test === test);
        return [element("span", {}, label, step.test.status !== "passed" && statusTag(step.test.status)),
                ...times.map(time => figureText(time.figures[index]))];
    });
    const figures = () => table([parameter, ...times.map(time => time.label)], rows);
    return element("div", {}, chart, chart && !isNumeric && legend(times),
                   rows.length <= 8 ? figures() : folded(`The ${rows.length} values of ${parameter}`, figures));
}

/** @param {Test} test @param {Test[]} tests */
function scalingSection(test, tests) {
    const parameters = test.shown.length > 0 ? [...settingOf(test).values.keys()] : [];
    return section("scaling", "Scaling", ...parameters.map(parameter => scalingOver(test, tests, parameter)));
}
