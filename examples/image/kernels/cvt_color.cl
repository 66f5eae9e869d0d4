// Converts RGB to grey, in fixed point.
kernel void cvt_color(global const uchar* restrict in, global uchar* restrict out, int width, int height) {
    const int x = get_global_id(0) * VEC;
    const int top = get_global_id(1) * ROWS;
    if (x >= width) {
        return;
    }
    for (int y = top; y < min(top + ROWS, height); ++y) {
        const int at = y * PITCH(width) + x;
        const Bytes a = LOAD_BYTES(in + 3 * at);
        const Bytes b = LOAD_BYTES(in + 3 * at + VEC);
        const Bytes c = LOAD_BYTES(in + 3 * at + 2 * VEC);
#if VEC == 4
        const Bytes red = (Bytes)(a.s03, b.s2, c.s1);
        const Bytes green = (Bytes)(a.s1, b.s03, c.s2);
        const Bytes blue = (Bytes)(a.s2, b.s1, c.s03);
#elif VEC == 8
        const Bytes red = (Bytes)(a.s036, b.s147, c.s25);
        const Bytes green = (Bytes)(a.s147, b.s25, c.s036);
        const Bytes blue = (Bytes)(a.s25, b.s036, c.s147);
#else
        const Bytes red = (Bytes)(a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd);
        const Bytes green = (Bytes)(a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se);
        const Bytes blue = (Bytes)(a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf);
#endif
        const Ints sum =
            4899 * WIDE(convert_int)(red) + 9617 * WIDE(convert_int)(green) + 1868 * WIDE(convert_int)(blue);
        STORE_BYTES(out + at, WIDE(convert_uchar)((sum + (1 << 13)) >> 14));
    }
}
