// Stands in for a table's kernels behind a function of CK's, and keeps the LaunchArgs that they were given.
inline LaunchArgs seen;
inline hipStream_t seen_stream;
inline int launches;
inline hipError_t launch_result = hipSuccess;

inline hipError_t record(const char* id, const LaunchArgs& args, hipStream_t stream)
{
    std::cout << ' ' << id;
    seen = args, seen_stream = stream, ++launches;
    return launch_result;
}

#define STUB(id) \
    hipError_t launch_##id(const ::LaunchArgs& args, hipStream_t stream) { return record(#id, args, stream); }

#define EXPECT(condition) (condition ? void() : void(std::cerr << "not so: " #condition "\n"))

#define FILL(ours, pointer, name) \
    a.pointer = address(), a.stride_##name = ++n, a.nhead_stride_##name = ++n, a.batch_stride_##name = ++n;
#define COMPARE(ours, pointer, name)                                                  \
    EXPECT(seen.ours.data == a.pointer && seen.ours.stride.row == a.stride_##name && \
           seen.ours.stride.head == a.nhead_stride_##name && seen.ours.stride.batch == a.batch_stride_##name);
