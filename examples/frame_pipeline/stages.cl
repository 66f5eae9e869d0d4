// Runs three stages on 8-bit grey images whose rows are padded. Pixels past the border repeat the edge.
int at(global const uchar* in, int pitch, int dx, int dy) {
    const int x = clamp((int)get_global_id(0) + dx, 0, (int)get_global_size(0) - 1);
    const int y = clamp((int)get_global_id(1) + dy, 0, (int)get_global_size(1) - 1);
    return in[y * pitch + x];
}

kernel void smooth(global const uchar* in, int in_pitch, global uchar* out, int out_pitch) {
    int sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        sum += at(in, in_pitch, -1, dy) + at(in, in_pitch, 0, dy) + at(in, in_pitch, 1, dy);
    }
    out[get_global_id(1) * out_pitch + get_global_id(0)] = sum / 9;
}

kernel void shrink(global const uchar* in, int in_pitch, global uchar* out, int out_pitch) {
    const int x = get_global_id(0), y = get_global_id(1);
    global const uchar* corner = in + 2 * y * in_pitch + 2 * x;
    out[y * out_pitch + x] = (corner[0] + corner[1] + corner[in_pitch] + corner[in_pitch + 1]) / 4;
}

kernel void edges(global const uchar* in, int in_pitch, global uchar* out, int out_pitch) {
    const uint across = abs(at(in, in_pitch, 1, 0) - at(in, in_pitch, -1, 0));
    const uint down = abs(at(in, in_pitch, 0, 1) - at(in, in_pitch, 0, -1));
    out[get_global_id(1) * out_pitch + get_global_id(0)] = min(across + down, 255u);
}
