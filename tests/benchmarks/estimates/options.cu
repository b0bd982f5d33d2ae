// The price of options by Black and Scholes.
// Versions: float, fast, double
template <class Real> __device__ Real price(Real spot, Real strike, Real years) {
    Real root = sqrt(years), logarithm = VERSION == 1 ? __logf(__fdividef(spot, strike)) : log(spot / strike);
    Real d = (logarithm + Real(0.065) * years) / (Real(0.3) * root);
    Real discount = VERSION == 1 ? __expf(-0.02f * years) : exp(Real(-0.02) * years);
    return spot * erfc(-d * Real(0.7071)) / 2 - strike * discount * erfc((Real(0.3) * root - d) * Real(0.7071)) / 2;
}

__global__ void value(const float* spot, const float* strike, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int year = 1; year <= 8; ++year)
        sum += VERSION == 2 ? price<double>(spot[i], strike[i], year) : price<float>(spot[i], strike[i], year);
    out[i] = sum;
}

//| format = 1
//| values = { version = 0, n = 4194304 }
//| defines = { VERSION = "version" }
//| buffers.spot = { type = "float", shape = "n", init = "5 + 25 * random()" }
//| buffers.strike = { type = "float", shape = "n", init = "10 + 20 * random()" }
//| buffers.out = { type = "float", shape = "n" }
//| [[launch]]
//| kernel = "value"
//| grid = "n / 128"
//| block = 128
//| args = ["spot", "strike", "out"]
