// Warps an image bilinearly, with a border of 0. The matrix leads from the output to the input.
kernel void warp_affine(global const float* restrict in, global float* restrict out, int width, int height,
                        constant float* matrix) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    if (x >= width) {
        return;
    }
    const Floats xs = WIDE(convert_float)(x + LANES);
    for (int y = top; y < min(top + ROWS, height); ++y) {
        // They are clamped to just outside the image, where all is 0. From -1 on, truncating u + 1 is a cheap floor.
        const Floats u = CLAMP(Floats, matrix[0] * xs + (matrix[1] * y + matrix[2]), -1, width);
        const Floats v = CLAMP(Floats, matrix[3] * xs + (matrix[4] * y + matrix[5]), -1, height);
        const Ints right = WIDE(convert_int)(u + 1.0f);
        const Ints lower = WIDE(convert_int)(v + 1.0f);
        const Floats to_right = WIDE(convert_float)(right) - u;
        const Floats to_lower = WIDE(convert_float)(lower) - v;

        // A neighbour outside is read from inside, and weighs nothing.
        const Floats left_weight = right > 0 && right <= width ? to_right : (Floats)0;
        const Floats right_weight = right < width ? 1.0f - to_right : (Floats)0;
        const Floats upper_weight = lower > 0 && lower <= height ? to_lower : (Floats)0;
        const Floats lower_weight = lower < height ? 1.0f - to_lower : (Floats)0;
        const Ints x0 = CLAMP(Ints, right - 1, 0, width - 1);
        const Ints x1 = min(right, (Ints)(width - 1));
        const Ints y0 = CLAMP(Ints, lower - 1, 0, height - 1) * PITCH(width);
        const Ints y1 = min(lower, (Ints)(height - 1)) * PITCH(width);
        const Floats above = left_weight * GATHER(in, (y0 + x0)) + right_weight * GATHER(in, (y0 + x1));
        const Floats below = left_weight * GATHER(in, (y1 + x0)) + right_weight * GATHER(in, (y1 + x1));
        STORE_FLOATS(out + y * PITCH(width) + x, upper_weight * above + lower_weight * below);
    }
}
