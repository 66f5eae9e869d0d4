// Each test's stored result, with its samples, stands at the end of the page and arrives after the rest is shown.

/** @type {WeakMap<Test, StoredTest>} */
const storedTests = new WeakMap();

/**
 * Returns the stored result, or nothing if the browser has not read that far.
 * @param {Test} test
 */
function storedOf(test) {
    const holder = document.getElementById(`case-${test.index}`);
    if (holder?.nextSibling && !storedTests.has(test)) { // An element is whole once something follows it.
        storedTests.set(test, JSON.parse(holder.textContent ?? ""));
    }
    return storedTests.get(test);
}

/**
 * Returns an element that holds what `draw` makes of the stored result. Until that arrives, it holds `placeholder`.
 * @param {Test} test @param {(stored: StoredTest) => Child} draw @param {Child} [placeholder]
 */
function whenStored(test, draw, placeholder) {
    const ready = storedOf(test);
    const holder = element("div", {}, ready ? draw(ready) : placeholder);
    if (!ready) {
        new MutationObserver((_, observer) => {
            const stored = holder.isConnected && storedOf(test);
            if (stored || !holder.isConnected) {
                observer.disconnect();
            }
            if (stored) {
                fill(holder, [draw(stored)]);
                drawCharts();
            }
        }).observe(document.body, {childList: true});
    }
    return holder;
}

/**
 * Returns each key with its measurement. Timestamps are left out, since JavaScript rounds them.
 * @param {StoredTest} stored
 */
function measurementsOf(stored) {
    return Object.entries(stored.measurements).filter(([, measurement]) => measurement.kind !== "stamp");
}

/** @param {Test} test */
function measurementsSection(test) {
    /** @param {StoredTest} stored */
    const listing = stored => table(["key", "samples", "min", "median", "95% interval", "mean", "p99", "max", ""],
        measurementsOf(stored).map(([key, each]) => {
            const [min, median, mean, p99, max] = statisticsOf(each).map(([name, text]) =>
                (each.count > 1 || name === "median") && text);
            const interval = each.interval?.map(bound => amountText(bound, each.unit)).join(" to ");
            return [key, countText(each.count), min, median, interval, mean, p99, max, doubtsOf(each)];
        }));
    return test.figures && section("measurements", "Measurements", folded("Every key", () =>
        whenStored(test, stored => listing(stored) || caption("Nothing was measured."), caption(WAITING))));
}

const WAITING = "Waiting for the page's samples…";
