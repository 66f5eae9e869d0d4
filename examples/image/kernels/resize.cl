// Scales an image bilinearly, with pixel centres at the halves.
kernel void resize(global const uchar* restrict in, global uchar* restrict out, int width, int height, int in_width,
                   int in_height, float scale_x, float scale_y) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    if (x >= width) {
        return;
    }
    const Floats u = CLAMP(Floats, (WIDE(convert_float)(x + LANES) + 0.5f) * scale_x - 0.5f, 0, in_width - 1);
    const Ints left = WIDE(convert_int)(u);
    const Ints right = min(left + 1, (Ints)(in_width - 1));
    const Floats across = u - WIDE(convert_float)(left);
    for (int y = top; y < min(top + ROWS, height); ++y) {
        const float v = clamp((y + 0.5f) * scale_y - 0.5f, 0.0f, in_height - 1.0f);
        global const uchar* upper = in + (int)v * PITCH(in_width);
        global const uchar* lower = in + min((int)v + 1, in_height - 1) * PITCH(in_width);
        const Floats above = mix(GATHER(upper, left), GATHER(upper, right), across);
        const Floats below = mix(GATHER(lower, left), GATHER(lower, right), across);
        const Ints levels = WIDE(convert_int)(mix(above, below, (Floats)(v - (int)v)) + 0.5f);
        STORE_BYTES(out + y * PITCH(width) + x, WIDE(convert_uchar)(levels));
    }
}
