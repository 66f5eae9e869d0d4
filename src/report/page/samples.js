// The samples stand at the end of the page, a list an element, and arrive after the rest is shown.

/** @type {MutationObserver | undefined} */
let sampleWatcher;

/**
 * Fills in `raw`. False if the browser has not come to it yet.
 * @param {Measurement} measurement
 */
function loadSamples(measurement) {
    const holder = measurement.raw_id ? document.getElementById(measurement.raw_id) : null;
    if (holder?.nextSibling) { // so it is whole
        measurement.raw ??= JSON.parse(holder.textContent ?? "");
    }
    return !measurement.raw_id || Boolean(measurement.raw);
}

/**
 * True if they are there. If not, `later` is called once they are, unless others have been asked for since.
 * @param {Measurement} measurement @param {() => void} later
 */
function requestSamples(measurement, later) {
    sampleWatcher?.disconnect();
    if (loadSamples(measurement)) {
        return true;
    }
    sampleWatcher = new MutationObserver(() => loadSamples(measurement) && later());
    sampleWatcher.observe(document.body, {childList: true});
    return false;
}
