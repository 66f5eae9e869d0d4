// Precedes each kernel, and defines vectors of VEC (4, 8 or 16) pixels. An item handles one in each of ROWS rows.
// A row's pitch is its width rounded up to 16 pixels, so a vector that starts in a row is aligned and ends in it.
// What lies between the width and the pitch may be overwritten, and must never reach a result.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define WIDE(name) JOIN(name, VEC)
#define PITCH(width) (((width) + 15) & ~15)

typedef WIDE(uchar) Bytes;
typedef WIDE(int) Ints;
typedef WIDE(float) Floats;

// LEFT_OF gives each lane its left neighbour, which is `end` for the first. RIGHT_OF is its mirror.
#if VEC == 4
typedef uint Words;
#define AS_WORDS as_uint
#define LANES (Ints)(0, 1, 2, 3)
#define LEFT_OF(Type, v, end) (Type)(end, (v).s012)
#define RIGHT_OF(Type, v, end) (Type)((v).s123, end)
#define GATHER(p, i) (Floats)(p[i.s0], p[i.s1], p[i.s2], p[i.s3])
#elif VEC == 8
typedef uint2 Words;
#define AS_WORDS as_uint2
#define LANES (Ints)(0, 1, 2, 3, 4, 5, 6, 7)
#define LEFT_OF(Type, v, end) (Type)(end, (v).s012, (v).s3456)
#define RIGHT_OF(Type, v, end) (Type)((v).s1234, (v).s567, end)
#define GATHER(p, i) (Floats)(p[i.s0], p[i.s1], p[i.s2], p[i.s3], p[i.s4], p[i.s5], p[i.s6], p[i.s7])
#else
typedef uint4 Words;
#define AS_WORDS as_uint4
#define LANES (Ints)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define LEFT_OF(Type, v, end) (Type)(end, (v).s012, (v).s3456, (v).s789abcde)
#define RIGHT_OF(Type, v, end) (Type)((v).s12345678, (v).s9abc, (v).sdef, end)
#define GATHER(p, i) \
    (Floats)(p[i.s0], p[i.s1], p[i.s2], p[i.s3], p[i.s4], p[i.s5], p[i.s6], p[i.s7], p[i.s8], p[i.s9], p[i.sa], \
             p[i.sb], p[i.sc], p[i.sd], p[i.se], p[i.sf])
#endif

// Oclgrind 21.10 gets some built-ins wrong when they mix vectors with scalars.
#define CLAMP(Type, v, least, most) clamp(v, (Type)(least), (Type)(most))

// Bytes are moved as words, since some compilers move a vector of bytes a few at a time.
#define LOAD_BYTES(address) WIDE(as_uchar)(*(global const Words*)(address))
#define STORE_BYTES(address, value) (*(global Words*)(address) = AS_WORDS(value))
#define LOAD_FLOATS(address) (*(global const Floats*)(address))
#define STORE_FLOATS(address, value) (*(global Floats*)(address) = (value))
