// Draws charts with Chart.js 3 or 4, which no other file knows. Without it, each function here returns nothing.

/**
 * @typedef {{unit: string, title?: string, log?: boolean, min?: number, max?: number, ticks?: number[],
 *            whole?: boolean, text?: (value: number) => string}} Axis
 * @typedef {{x: number, y: number | null, tip?: string, doubtful?: boolean}} Point
 * @typedef {{label: string, colour: string, points: Point[], style: keyof typeof LINE_STYLES}} Line
 * @typedef {{label: string, colour: string | string[], values: (number | [number, number] | null)[],
 *            tips: string[]}} Bars
 * @typedef {{x: number, label: string}} Rule This is a vertical line with a label.
 */

const LINE_STYLES = {
    line: {pointRadius: 3.5, borderWidth: 2},
    dots: {pointRadius: 1.8, pointBorderWidth: 0, showLine: false},
    steps: {stepped: "before"}, // Each value holds from its point on.
    area: {stepped: "before", fill: "origin", order: 1},
    limit: {borderDash: [6, 4]},
};

/**
 * These draw the charts whose canvas is not in the page yet.
 * @type {(() => any)[]}
 */
const waitingCharts = [];
/** @type {any[]} */
let drawnCharts = [];

/** @returns {any} */
function chartLibrary() {
    return /** @type {any} */ (window).Chart;
}

/** Draws the new charts, and frees those that are gone. Call it after changing the page. */
function drawCharts() {
    drawnCharts.filter(chart => !chart.canvas.isConnected).forEach(chart => chart.destroy());
    drawnCharts = [...drawnCharts.filter(chart => chart.canvas), ...waitingCharts.splice(0).map(draw => draw())];
}

/** @param {string} name This names a variable of page.css. */
function colourOf(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {number} low @param {number} high */
function logTicks(low, high) {
    const steps = high / low > 300 ? [1] : high / low > 10 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
    const ticks = [];
    for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); ++power) {
        ticks.push(...steps.map(step => step * 10 ** power));
    }
    return ticks.filter(tick => tick >= low && tick <= high);
}

/** @param {Axis} axis */
function scaleOf({unit, title, log, min, max, ticks, whole, text = value => tickText(value, unit)}) {
    return {
        type: log ? "logarithmic" : "linear", min, max,
        title: {display: Boolean(title), text: shortened(title ?? "", 60) + (log ? " (log scale)" : "")},
        grid: {color: colourOf("line")},
        ticks: {callback: text, maxTicksLimit: log || ticks ? 12 : 7, maxRotation: 0, autoSkipPadding: 12,
                autoSkip: !ticks && !log,
                includeBounds: false, ...whole && {precision: 0}},
        afterBuildTicks: (/** @type {any} */ scale) => {
            if (ticks || log) {
                scale.ticks = (ticks ?? logTicks(scale.min, scale.max)).map(value => ({value}));
            }
        },
    };
}

/** Chart.js takes ticks to be evenly spaced. This leaves out each one whose label would touch the one before it. */
const TICK_THINNER = {
    id: "thinner",
    /** @param {any} chart */
    afterLayout({ctx, scales: {x}}) {
        const {size, family} = chartLibrary().defaults.font;
        ctx.save();
        ctx.font = `${size}px ${family}`;
        let free = -Infinity;
        x.ticks = x.ticks.filter((/** @type {{value: number, label: string}} */ {value, label}) => {
            const [middle, reach] = [x.getPixelForValue(value), ctx.measureText(label).width / 2];
            const fits = middle - reach >= free;
            free = fits ? middle + reach + 8 : free;
            return fits;
        });
        ctx.restore();
    },
};

/**
 * Returns where each label begins. Labels move aside as far as they must to keep apart, and to end by `end`.
 * @param {{middle: number, width: number}[]} labels They are in order from the left. @param {number} end
 */
function spreadOut(labels, end) {
    const gap = 8;
    const pushed = labels.map(({middle, width}) => middle - width / 2);
    const pulled = [...pushed];
    for (let i = 1, j = labels.length - 2; j >= 0; ++i, --j) {
        pushed[i] = Math.max(pushed[i], pushed[i - 1] + labels[i - 1].width + gap);
        pulled[j] = Math.min(pulled[j], pulled[j + 1] - labels[j].width - gap);
    }
    const starts = pushed.map((start, i) => (start + pulled[i]) / 2);
    for (let i = labels.length - 1; i >= 0; --i) {
        starts[i] = Math.min(starts[i], (i + 1 < labels.length ? starts[i + 1] - gap : end) - labels[i].width);
    }
    return starts;
}

/** @param {Rule[]} rules */
function rulePlugin(rules) {
    /** @param {any} chart */
    function afterDatasetsDraw({ctx, chartArea, scales, width}) {
        ctx.save();
        ctx.strokeStyle = ctx.fillStyle = colourOf("faint");
        ctx.font = `11px ${chartLibrary().defaults.font.family}`;
        ctx.textAlign = "left";
        ctx.setLineDash([3, 3]);
        const labels = [...rules].sort((a, b) => a.x - b.x).map(({x, label}) =>
            ({label, middle: scales.x.getPixelForValue(x), width: ctx.measureText(label).width}));
        spreadOut(labels, width).forEach((start, index) => {
            const {label, middle, width: labelWidth} = labels[index];
            ctx.beginPath();
            ctx.moveTo(start + labelWidth / 2, chartArea.top - 10);
            ctx.lineTo(middle, chartArea.top);
            ctx.lineTo(middle, chartArea.bottom);
            ctx.stroke();
            ctx.fillText(label, start, chartArea.top - 14);
        });
        ctx.restore();
    }
    return {id: "rules", afterDatasetsDraw};
}

/**
 * @param {string} title Screen readers say this. @param {number} height @param {Rule[]} rules
 * @param {{type: string, data: object, options: object, tooltip: object}} chart
 */
function plot(title, height, rules, {type, data, options, tooltip}) {
    const Chart = chartLibrary();
    if (!Chart) {
        return null;
    }
    const canvas = element("canvas", {role: "img", "aria-label": title});
    waitingCharts.push(() => {
        Chart.defaults.color = colourOf("faint");
        Chart.defaults.borderColor = colourOf("line");
        Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
        return new Chart(canvas, {type, data, plugins: [TICK_THINNER, rulePlugin(rules)], options: {
            animation: false, maintainAspectRatio: false, layout: {padding: {top: rules.length > 0 ? 26 : 4}},
            plugins: {legend: {display: false}, tooltip: {callbacks: tooltip}}, ...options}});
    });
    return element("div", {class: "plot", style: `height: ${height}px`}, canvas);
}

/** @param {string} title @param {Axis} x @param {Axis} y @param {Line[]} lines @param {Rule[]} rules */
function lineChart(title, x, y, lines, rules = []) {
    const datasets = lines.map(({label, colour, points, style}) => ({
        label, data: points, borderColor: colourOf(colour), borderWidth: 1.5, clip: 8,
        backgroundColor: colourOf(colour) + (style === "area" ? "40" : ""),
        pointBackgroundColor: points.map(point => colourOf(point.doubtful ? "card" : colour)),
        pointRadius: points.length === 1 ? 3 : 0, ...LINE_STYLES[style]}));
    const label = (/** @type {any} */ {raw, dataset}) => raw.tip ?? `${dataset.label}: ${amountText(raw.y, y.unit)}`;
    const heading = (/** @type {any[]} */ [{raw}]) => raw.tip ? "" : `${x.title}: ${tickText(raw.x, x.unit)}`;
    if (y.log) { // Chart.js would otherwise reach down to the next power of ten.
        const values = lines.flatMap(line => line.points.flatMap(point => point.y ?? []));
        y = {...y, min: Math.min(...values) / 1.3, max: Math.max(...values) * 1.3};
    }
    const chart = plot(title, 220, rules, {
        type: "line", data: {datasets}, tooltip: {title: heading, label},
        options: {interaction: {mode: "nearest", intersect: false}, scales: {x: scaleOf(x), y: scaleOf(y)}}});
    return chart && element("div", {}, chart, lines.length > 1 && legend(lines));
}

/**
 * Draws horizontal bars, with a row for each label.
 * @param {string} title @param {string[]} labels @param {Axis} x @param {Bars[]} bars
 * @param {{stacked?: boolean, rules?: Rule[]}} choices
 */
function barChart(title, labels, x, bars, {stacked = false, rules = []} = {}) {
    const datasets = bars.map(({label, colour, values}) => ({
        label, data: values, backgroundColor: Array.isArray(colour) ? colour.map(colourOf) : colourOf(colour),
        maxBarThickness: 22, borderSkipped: false, borderRadius: 2,
        ...values.some(Array.isArray) && {minBarLength: 3, maxBarThickness: 12}}));
    const label = (/** @type {any} */ {datasetIndex, dataIndex}) => bars[datasetIndex].tips[dataIndex];
    const rowScale = {stacked, grid: {display: false}, ticks: {autoSkip: false}};
    const rowHeight = stacked ? 32 : 14 + 16 * bars.length;
    return plot(title, 36 + (x.title ? 22 : 0) + (rules.length > 0 ? 22 : 0) + labels.length * rowHeight, rules, {
        type: "bar", data: {labels: labels.map(text => shortened(text, 32)), datasets}, tooltip: {label},
        options: {indexAxis: "y", scales: {x: {...scaleOf(x), stacked}, y: rowScale}}});
}
