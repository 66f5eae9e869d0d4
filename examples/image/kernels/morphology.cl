// Dilates or erodes by an ellipse of RADIUS 1 or 2, which is whole rows with one pixel above and one below them.
#if ERODES
#define NAME erode
#define PICK min
#define BORDER ((uchar)255)
#else
#define NAME dilate
#define PICK max
#define BORDER ((uchar)0)
#endif
#define PIXEL(x) ((x) >= 0 && (x) < width ? row[x] : BORDER)

kernel void NAME(global const uchar* restrict in, global uchar* restrict out, int width, int height) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    if (x >= width || top >= height) {
        return;
    }
    const Bytes is_outside = WIDE(as_uchar)(WIDE(convert_char)(x + LANES >= width));
    Bytes centres[ROWS + 2 * RADIUS];
    Bytes spans[ROWS + 2 * RADIUS];
#pragma unroll
    for (int i = 0; i < ROWS + 2 * RADIUS; ++i) {
        // The nearest row stands in for one outside. It is in the ellipse anyway, so it changes nothing.
        global const uchar* row = in + clamp(top + i - RADIUS, 0, height - 1) * PITCH(width);
        const Bytes centre = ERODES ? LOAD_BYTES(row + x) | is_outside : LOAD_BYTES(row + x) & ~is_outside;
        Bytes left = centre;
        Bytes right = centre;
        centres[i] = spans[i] = centre;
#pragma unroll
        for (int step = 1; step <= RADIUS; ++step) {
            left = LEFT_OF(Bytes, left, (uchar)PIXEL(x - step));
            right = RIGHT_OF(Bytes, right, (uchar)PIXEL(x + VEC - 1 + step));
            spans[i] = PICK(spans[i], PICK(left, right));
        }
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
        Bytes result = PICK(centres[i], centres[i + 2 * RADIUS]);
#pragma unroll
        for (int j = 1; j < 2 * RADIUS; ++j) {
            result = PICK(result, spans[i + j]);
        }
        if (top + i < height) {
            STORE_BYTES(out + (top + i) * PITCH(width) + x, result);
        }
    }
}
