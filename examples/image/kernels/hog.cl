// Computes histograms of oriented gradients. A group gathers one cell of one block, so no two items add to one float.
#define CELL (BLOCK / CELLS)

/// Multiplies the Gaussian about the block's middle by the tent about the cell's, along one axis.
#define WEIGHT(Type, offset, cell) \
    (exp(-2.0f * ((offset) / BLOCK - 0.5f) * ((offset) / BLOCK - 0.5f)) * \
     fmax(1.0f - fabs((offset) / CELL - ((cell) + 0.5f)), (Type)0))

kernel void hog(global const uchar* restrict in, global float* restrict out, int width, int height,
                global const int2* corners, local float* parts) {
    const int2 corner = corners[get_group_id(1)];
    const int cell_x = get_group_id(0) % CELLS;
    const int cell_y = get_group_id(0) / CELLS;
    const int2 cell = (int2)(cell_x, cell_y) * CELL;
    const int2 first = max(corner + max(cell - CELL / 2, (int2)0), (int2)0);
    const int2 end = min(corner + min(cell + CELL + CELL / 2, (int2)BLOCK), (int2)(width, height));

    Floats sums[BINS];
    for (int bin = 0; bin < BINS; ++bin) {
        sums[bin] = 0;
    }
    for (int x = first.x + get_local_id(0) * VEC; x < end.x; x += get_local_size(0) * VEC) {
        const Floats offsets = WIDE(convert_float)(x + LANES - corner.x) + 0.5f;
        const Floats across = x + LANES < end.x ? WEIGHT(Floats, offsets, cell_x) : (Floats)0;
        const Ints middle = min(x + LANES, (Ints)(width - 1));
        const Ints left = max(middle - 1, (Ints)0);
        const Ints right = min(middle + 1, (Ints)(width - 1));
        for (int y = first.y + get_local_id(1); y < end.y; y += get_local_size(1)) {
            global const uchar* row = in + y * PITCH(width);
            global const uchar* upper = in + max(y - 1, 0) * PITCH(width);
            global const uchar* lower = in + min(y + 1, height - 1) * PITCH(width);
            const Floats dx = GATHER(row, right) - GATHER(row, left);
            const Floats dy = GATHER(lower, middle) - GATHER(upper, middle);
            const Floats vote = sqrt(dx * dx + dy * dy) * across * WEIGHT(float, y - corner.y + 0.5f, cell_y);
            const Floats turned = atan2(dy, dx) * (BINS / (IS_SIGNED ? 2 * M_PI_F : M_PI_F));
            const Floats place = turned < 0.0f ? turned + (float)BINS : turned;
#pragma unroll
            for (int bin = 0; bin < BINS; ++bin) {
                const Floats apart = fabs(place - (bin + 0.5f));
                sums[bin] += vote * fmax(1.0f - fmin(apart, (float)BINS - apart), (Floats)0);
            }
        }
    }

    const int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const int items = get_local_size(0) * get_local_size(1);
    for (int bin = 0; bin < BINS; ++bin) {
        float lanes[VEC];
        WIDE(vstore)(sums[bin], 0, lanes);
        float sum = 0;
        for (int lane = 0; lane < VEC; ++lane) {
            sum += lanes[lane];
        }
        parts[item * BINS + bin] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = item; bin < BINS; bin += items) {
        float sum = 0;
        for (int other = 0; other < items; ++other) {
            sum += parts[other * BINS + bin];
        }
        out[get_group_id(1) * PITCH(CELLS * CELLS * BINS) + get_group_id(0) * BINS + bin] = sum;
    }
}
