// Correlates with any 3x3 weights, with a replicated border.
kernel void filter2d(global const float* restrict in, global float* restrict out, int width, int height,
                     constant float* weights) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    if (x >= width || top >= height) {
        return;
    }
    Floats sums[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS + 2; ++i) {
        global const float* row = in + clamp(top + i - 1, 0, height - 1) * PITCH(width);
        const float after = row[min(x + VEC, width - 1)];
        const Floats centre = x + LANES < width ? LOAD_FLOATS(row + x) : (Floats)after;
        const Floats left = LEFT_OF(Floats, centre, row[max(x - 1, 0)]);
        const Floats right = RIGHT_OF(Floats, centre, after);
#pragma unroll
        for (int j = 0; j < 3; ++j) {
            if (i - j >= 0 && i - j < ROWS) {
                const Floats part = weights[3 * j] * left + weights[3 * j + 1] * centre + weights[3 * j + 2] * right;
                sums[i - j] = j == 0 ? part : sums[i - j] + part;
            }
        }
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
        if (top + i < height) {
            STORE_FLOATS(out + (top + i) * PITCH(width) + x, sums[i]);
        }
    }
}
