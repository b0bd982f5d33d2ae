#include "sim/random_kernel.h"

#include "platform/format.h"

#include <random>
#include <vector>

namespace kp {

namespace {

/// A pattern holds placeholders, each of which is filled in anew: $i and $f are expressions, $c is a condition, $v and
/// $g are variables, $k is a constant, and $s are statements.
class KernelMaker {
public:
    explicit KernelMaker(std::uint32_t seed) : m_random(seed) {}

    std::string body() {
        constexpr const char* exchange =
            "tile[t] = $i; __syncthreads(); $v += tile[(t + $k) % size] + tile[0] + tile[threadIdx.y]; "
            "__syncthreads();";
        constexpr const char* scan =
            "for (int k = 1; k < 8; k *= 2) { tile[t] = $v; __syncthreads(); if (t >= k) $v += tile[t - "
            "k]; __syncthreads(); }";
        std::string text;
        for (int count = 0; count < 7; ++count)
            text +=
                fill(pick({"$s", "$s", "$s", "$s", exchange, scan,
                           "$v += __shfl_xor_sync(__activemask(), $v, 0) + __popc(__ballot_sync(__activemask(), $c));",
                           "$v += __syncthreads_count($c);",
                           // Long enough to outlast a turn.
                           "for (int k = 0; k < 2100 + (a & 63); ++k) { $v += k ^ $v; f = f * 0.5f + k; }"}),
                     4) +
                '\n';
        return text + fill("if ($c) return;\n$s", 3);
    }

private:
    std::string pick(const std::vector<std::string>& choices) { return choices[m_random() % choices.size()]; }

    std::string patternFor(char kind, int depth) {
        const bool isLeaf = depth <= 0;
        switch (kind) {
        case 'v': return pick({"a", "b", "u", "s"});
        case 'g': return pick({"f", "g"});
        case 'k': return pick({"1", "2", "3", "4", "7", "16", "33"});
        case 'c':
            return isLeaf ? pick({"t < $k", "u > $k", "(a & 1)", "f < g"})
                          : pick({"$i < $i", "$i == $k", "$c && $c", "($c || $c)", "!($f >= $f)", "i < n - $k"});
        case 'f':
            return isLeaf ? pick({"f", "g", "0.5f", "(float)$v", "__int_as_float(in[i % 1024] << 22)"})
                          : pick({"($f + $f)", "($f * $f)", "($f / $f)", "sqrtf($f)", "fminf($f, $f)", "-($f)",
                                  "exp2f($f)", "(float)((double)$v / 3)"});
        case 'i':
            return isLeaf ? pick({"$v", "$k", "t", "i", "n", "(int)threadIdx.x", "(int)threadIdx.y", "(int)blockIdx.x"})
                          : pick({"($i + $i)",
                                  "($i - $i)",
                                  "($i * $k)",
                                  "($i * $i)",
                                  "($i << $k % 8)",
                                  "($i >> ($i & 31))",
                                  "($i / $k)",
                                  "($i % ($i | 1))",
                                  "($c ? $i : $i)",
                                  "min($i, $i)",
                                  "(int)$f",
                                  "(short)$i",
                                  "(unsigned char)$i",
                                  "__float_as_int($f)",
                                  "in[i + $k]",
                                  "in[u & 1023]",
                                  "in[$i & 1023]",
                                  "in[threadIdx.y * 16 + $k]",
                                  "((const char*)in)[t + $k]",
                                  "((const int4*)in)[t].z",
                                  "(int)(((size_t)(unsigned)(t - $k) * 4 + w) >> 30)",
                                  "(int)((long long)(i + 2147483600) >> 33)",
                                  "local[$i & 3]"});
        default:
            return isLeaf ? pick({"$v = $i;", "$g = $f;"})
                          : pick({"$v = $i;", "$v += $i;", "$g = $f;", "u = u * 3 + $k;", "s += $k;", "w += $i;",
                                  "local[$i & 3] = $i;", "out[5 * n + i] = $i;", "((short*)out)[12 * n + i] = $i;",
                                  "((float*)out)[7 * n + i] = $f;", "$s $s", "if ($c) { $s }",
                                  "if ($c) { $s } else { $s }", "for (int k = 0; k < $k; ++k) { $s }",
                                  "for (int k = $i & 3; k < 4; ++k) { if ($c) continue; $s if ($c) break; $v += k; }",
                                  "if (blockIdx.x == 2 && $c && $c && $c) a += in[i + 800];"});
        }
    }

    std::string fill(std::string_view pattern, int depth) {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] != '$') {
                text += pattern[at];
                continue;
            }
            const int left = depth - 1 - static_cast<int>(m_random() % 2);
            text += fill(patternFor(pattern[++at], left), left);
        }
        return text;
    }

    std::mt19937 m_random;
};

} // namespace

std::string randomKernel(const std::string& name, std::uint32_t seed) {
    return formatted(R"(
__global__ void {}(int* out, const int* in, int n) {{
    __shared__ int tile[128];
    const int size = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x, i = blockIdx.x * size + t;
    int a = in[i], b = t % 5, u = n, s = i, local[4] = {{1, 2, 3, t}};
    float f = 1, g = in[t];
    size_t w = i;
    {}
    ((int4*)out)[i] = {{a, b + local[1], u + __float_as_int(f), s + __float_as_int(g)}};
    out[4 * n + i] = w >> 20;
}})",
                     name, KernelMaker(seed).body());
}

} // namespace kp
