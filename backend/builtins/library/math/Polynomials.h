// Written by fit.py. Coefficients start with the lowest.
#pragma once

#if BITS(T) == 32
/// exp(r) = 1 + r P(r), within 2^-28.8.
static constant T expPolynomial[] = {0x1.000000p+0f, 0x1.fffffcp-2f, 0x1.55541ap-3f,
                                     0x1.55582cp-5f, 0x1.12674ap-7f, 0x1.6ae150p-10f};
/// exp2(r) = 1 + r P(r), within 2^-28.8.
static constant T exp2Polynomial[] = {0x1.62e430p-1f, 0x1.ebfbdcp-3f,  0x1.c6aeeap-5f,
                                      0x1.3b2d56p-7f, 0x1.5f3e0ap-10f, 0x1.41f686p-13f};
/// exp10(r) = 1 + r P(r), within 2^-28.8.
static constant T exp10Polynomial[] = {0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046f6ap+1f,
                                       0x1.2bd9dep+0f, 0x1.15841ap-1f, 0x1.a68524p-3f};
/// expm1(r) = r + r^2 P(r), within 2^-26.1.
static constant T expm1Polynomial[] = {0x1.fffffep-2f, 0x1.5554b2p-3f, 0x1.555672p-5f,
                                       0x1.12270ep-7f, 0x1.6bec6ep-10f};
/// atanh(r) = r + r^3 P(r^2), within 2^-37.6.
static constant T atanhPolynomial[] = {0x1.555554p-2f, 0x1.999a7ap-3f, 0x1.2438f2p-3f,
                                       0x1.e2f2d2p-4f};
/// sinh(r) = r + r^3 P(r^2), within 2^-25.3.
static constant T sinhPolynomial[] = {0x1.555598p-3f, 0x1.10f77cp-7f, 0x1.ab3c62p-13f};
/// sin(r) = r + r^3 P(r^2), within 2^-27.3.
static constant T sinHalfTurnPolynomial[] = {-0x1.55554cp-3f, 0x1.110ec8p-7f, -0x1.9f6deep-13f,
                                             0x1.5da6b8p-19f};
/// sin(r) = r + r^3 P(r^2), within 2^-27.9.
static constant T sinPolynomial[] = {-0x1.555544p-3f, 0x1.1106fep-7f, -0x1.992edap-13f};
/// cos(r) = 1 + r^2 P(r^2), within 2^-33.8.
static constant T cosPolynomial[] = {-0x1.000000p-1f, 0x1.55553cp-5f, -0x1.6c0794p-10f,
                                     0x1.9900c8p-16f};
/// asin(r) = r + r^3 P(r^2), within 2^-27.6.
static constant T asinPolynomial[] = {0x1.5555c8p-3f, 0x1.3301e4p-4f, 0x1.747e42p-5f,
                                      0x1.8c2886p-6f, 0x1.596ceep-5f};
/// atan(r) = r + r^3 P(r^2), within 2^-25.8.
static constant T atanPolynomial[] = {-0x1.5554dcp-2f, 0x1.9978f4p-3f,  -0x1.230ad8p-3f,
                                      0x1.b4e11ap-4f,  -0x1.35569cp-4f, 0x1.61fdaep-5f,
                                      -0x1.0c2beep-6f, 0x1.7ed204p-9f};
/// erf(r) = r + r P(r^2), within 2^-29.7.
static constant T erfPolynomial[] = {0x1.06eba8p-3f,  -0x1.81273ep-2f, 0x1.ce2d20p-4f,
                                     -0x1.b7fbb4p-6f, 0x1.5419f4p-8f,  -0x1.a485eap-11f,
                                     0x1.4ae4cep-14f};
/// erf(2.5 + r) = 1 - 2^P(r), within 2^-27.7.
static constant T erfTailPolynomial[] = {-0x1.686950p+3f, -0x1.ee3adcp+2f, -0x1.5caab2p+0f,
                                         -0x1.05c31cp-6f, 0x1.8d9686p-9f,  -0x1.ec72bep-12f,
                                         0x1.d2a26cp-13f};
/// erfc(x) = exp(-x^2) P((x - 3) / (x + 3)) / (x + 3), within 2^-28.9.
static constant T erfcPolynomial[] = {
    0x1.12f21ep+0f,  -0x1.c44c48p-1f,  0x1.2e3268p-1f, -0x1.3dead0p-2f,  0x1.e99734p-4f,
    -0x1.b7bd64p-6f, -0x1.415750p-10f, 0x1.93b5d6p-9f, -0x1.fbe6fcp-12f, -0x1.55c94ep-12f};
/// tgamma(2 + r) = 1 + r P(r), within 2^-26.7.
static constant T gammaPolynomial[] = {0x1.b0ee68p-2f,  0x1.a5b95cp-2f,   0x1.4e1c7ep-4f,
                                       0x1.302ce4p-4f,  -0x1.5738e2p-13f, 0x1.69abf6p-7f,
                                       -0x1.bed512p-9f, 0x1.4b681cp-9f};
/// lgamma(2 + r) = r P(r), within 2^-25.5.
static constant T logGammaPolynomial[] = {0x1.b0ee60p-2f,   0x1.4a34c8p-2f,  -0x1.13e0fcp-4f,
                                          0x1.513db0p-6f,   -0x1.e2c9fap-8f, 0x1.77510ep-9f,
                                          -0x1.57d558p-10f, 0x1.3d76e8p-11f};
/// log(1 + r) = r + r^2 P(r), within 2^-24.9.
static constant T logPolynomial[] = {-0x1.fffffap-2f, 0x1.5556e8p-2f,  -0x1.000494p-2f,
                                     0x1.98d596p-3f,  -0x1.535f3cp-3f, 0x1.316bf6p-3f,
                                     -0x1.24f07ap-3f, 0x1.661f24p-4f};
/// nativeExp2(r) = 1 + r P(r), within 2^-23.3.
static constant T nativeExp2Polynomial[] = {0x1.62e42ap-1f, 0x1.ebf9bcp-3f, 0x1.c6b752p-5f,
                                            0x1.3ceb1ap-7f, 0x1.5bb9fap-10f};
/// tanh(r) = r + r^3 P(r^2), within 2^-23.0.
static constant T tanhPolynomial[] = {-0x1.5552bcp-2f, 0x1.108d2ap-3f, -0x1.a98ea8p-5f,
                                      0x1.f1ec0ap-7f};
#else
/// exp(r) = 1 + r P(r), within 2^-57.9.
static constant T expPolynomial[] = {
    0x1.0000000000000p+0,  0x1.000000000000bp-1,  0x1.55555555554b5p-3,  0x1.55555555501cep-5,
    0x1.111111112f762p-7,  0x1.6c16c18560cf4p-10, 0x1.a01a01118c59fp-13, 0x1.a019972873af1p-16,
    0x1.71df497db789fp-19, 0x1.28afdfe3678f9p-22, 0x1.ad58dfe1b7430p-26};
/// exp2(r) = 1 + r P(r), within 2^-57.9.
static constant T exp2Polynomial[] = {
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a4p-3,  0x1.c6b08d7049feap-5,  0x1.3b2ab6fba0157p-7,
    0x1.5d87fe78cd5afp-10, 0x1.4309130edc883p-13, 0x1.ffcbfba93490fp-17, 0x1.62bfc7755a6dcp-20,
    0x1.b5267db42ed6dp-24, 0x1.e61bbf6713eaap-28, 0x1.e79b05c531f00p-32};
/// exp10(r) = 1 + r P(r), within 2^-57.9.
static constant T exp10Polynomial[] = {
    0x1.26bb1bbb55516p+1, 0x1.53524c73cea77p+1,  0x1.0470591de2c2ap+1, 0x1.2bd7609fd4f64p+0,
    0x1.1429ffd1f394bp-1, 0x1.a7ed70a1ee9ebp-3,  0x1.16e4df63a79d5p-4, 0x1.41165e37c7d1dp-6,
    0x1.4898b54365315p-8, 0x1.2f74b09994e0ap-10, 0x1.f994e1aa8f839p-13};
/// expm1(r) = r + r^2 P(r), within 2^-55.5.
static constant T expm1Polynomial[] = {
    0x1.0000000000004p-1,  0x1.555555555553ap-3,  0x1.55555555524a5p-5,  0x1.1111111118f13p-7,
    0x1.6c16c17e7f18cp-10, 0x1.a01a0174df183p-13, 0x1.a019a8455b979p-16, 0x1.71de891fece4dp-19,
    0x1.28a1384a328f6p-22, 0x1.ae6945af61205p-26};
/// atanh(r) = r + r^3 P(r^2), within 2^-59.5.
static constant T atanhPolynomial[] = {
    0x1.5555555555592p-2, 0x1.999999997feeap-3, 0x1.24924941e0b3dp-3, 0x1.c71c52165b31dp-4,
    0x1.74663c5000902p-4, 0x1.39a1fc020a1c8p-4, 0x1.2f02e14916b39p-4};
/// sinh(r) = r + r^3 P(r^2), within 2^-63.3.
static constant T sinhPolynomial[] = {
    0x1.5555555555556p-3,  0x1.11111111110a6p-7,  0x1.a01a01a02899cp-13, 0x1.71de3a465b2cep-19,
    0x1.ae64671b0f31fp-26, 0x1.611a5620bd0bfp-33, 0x1.b4c759ded2bf1p-41};
/// sin(r) = r + r^3 P(r^2), within 2^-61.6.
static constant T sinHalfTurnPolynomial[] = {
    -0x1.5555555555555p-3,  0x1.11111111110bdp-7,  -0x1.a01a01a01457ep-13, 0x1.71de3a5270fcdp-19,
    -0x1.ae6454c0aa55dp-26, 0x1.6123c86b7e102p-33, -0x1.ae42637067259p-41, 0x1.8815f26ecdf4ap-49};
/// sin(r) = r + r^3 P(r^2), within 2^-57.8.
static constant T sinPolynomial[] = {-0x1.5555555555547p-3,  0x1.111111110f640p-7,
                                     -0x1.a01a019bca3b9p-13, 0x1.71de3539a682ap-19,
                                     -0x1.ae5e3575000c0p-26, 0x1.5d84ce02df4f1p-33};
/// cos(r) = 1 + r^2 P(r^2), within 2^-64.3.
static constant T cosPolynomial[] = {
    -0x1.0000000000000p-1,  0x1.5555555555537p-5,  -0x1.6c16c16c1389fp-10, 0x1.a01a019aeeef8p-16,
    -0x1.27e4f702ccf80p-22, 0x1.1ee952e91c462p-29, -0x1.8f6871e48e95bp-37};
/// asin(r) = r + r^3 P(r^2), within 2^-55.9.
static constant T asinPolynomial[] = {
    0x1.5555555555390p-3, 0x1.333333336e7b6p-4, 0x1.6db6db427d34ap-5,  0x1.f1c72c382ca8cp-6,
    0x1.6e89f4516ac9fp-6, 0x1.1c6be0b809c4ep-6, 0x1.c6fdd2afc7d5bp-7,  0x1.8ec29465e50abp-7,
    0x1.abd2ab8e7f86ap-8, 0x1.3ff286cb73eaep-6, -0x1.09cffad1d443ep-6, 0x1.056c63386cd8bp-5};
/// atan(r) = r + r^3 P(r^2), within 2^-55.0.
static constant T atanPolynomial[] = {
    -0x1.555555555544cp-2,  0x1.99999999840f0p-3,  -0x1.2492491fa1b84p-3, 0x1.c71c709e084c6p-4,
    -0x1.745d022ff47f2p-4,  0x1.3b12b2ddd953dp-4,  -0x1.11089cb2455cdp-4, 0x1.e17813dbd72fdp-5,
    -0x1.ad32ad003c3f2p-5,  0x1.7ee3ce27f6194p-5,  -0x1.4f44c5b2ee67ep-5, 0x1.1715385102c71p-5,
    -0x1.a724f0c671500p-6,  0x1.162a794549390p-6,  -0x1.2cf4b75e76962p-7, 0x1.f966ccca432dap-9,
    -0x1.3125bea33a3bbp-10, 0x1.d3b2cca2ac992p-13, -0x1.53decd1359661p-16};
/// erf(r) = r + r P(r^2), within 2^-57.0.
static constant T erfPolynomial[] = {
    0x1.06eba8214db68p-3,  -0x1.812746b0379c2p-2,  0x1.ce2f21a041016p-4,  -0x1.b82ce31206279p-6,
    0x1.565bccfa9a17ep-8,  -0x1.c02db072e7b31p-11, 0x1.f9a2bf73126b7p-14, -0x1.f4ca948f47565p-17,
    0x1.b9827ad5aadbep-20, -0x1.5c16e20f306cap-23, 0x1.d7848ffc2db60p-27, -0x1.acdff7dae4f74p-31};
/// erf(3.5 + r) = 1 - 2^P(r), within 2^-54.9.
static constant T erfTailPolynomial[] = {
    -0x1.45c25411781aap+4,  -0x1.4f72d15a544e5p+3,  -0x1.650d03ba68463p+0,  -0x1.ee13d140fda6ap-8,
    0x1.4a6d658bec926p-10,  -0x1.bda6a5f52125fp-13, 0x1.26cc3f39bccb2p-15,  -0x1.7d900a6892209p-18,
    0x1.a48f4ddb94812p-21,  -0x1.1e89300c5347bp-23, 0x1.d2bbb492c0402p-26,  0x1.e1bd4e837c1dep-27,
    0x1.887baaf5065c4p-28,  0x1.cc5171158bd41p-33,  -0x1.8b24de412e19cp-31, -0x1.3ada35d849277p-32,
    -0x1.c9315de9d6598p-35, -0x1.ec1fac7e31526p-39};
/// erfc(x) = exp(-x^2) P((x - 3) / (x + 3)) / (x + 3), within 2^-57.1.
static constant T erfcPolynomial[] = {
    0x1.12f21ddd9f5e2p+0,   -0x1.c44c471baa375p-1,  0x1.2e326945de2a5p-1,   -0x1.3deb21415dd41p-2,
    0x1.e995f11b190ffp-4,   -0x1.b78993d6a17d5p-6,  -0x1.3dd3e71bfda25p-10, 0x1.8dae3a1f4abefp-9,
    -0x1.1f78e030071b9p-11, -0x1.2238fbc3b1051p-12, 0x1.c324f94d6ffe5p-14,  0x1.fdfec1b4d7578p-16,
    -0x1.25168e06a6d05p-16, -0x1.3eb0d407fea4dp-18, 0x1.72bfe0b2b9127p-19,  0x1.0bd609df9922ap-20,
    -0x1.b06d9dad060e0p-22, -0x1.f06f727bfdb38p-23, 0x1.5d934f7515c5cp-25,  0x1.97f3b3bbb35c2p-25,
    0x1.075166caf30fep-29,  -0x1.9d16906a81590p-28, -0x1.8435518512f8cp-30};
/// tgamma(2 + r) = 1 + r P(r), within 2^-56.4.
static constant T gammaPolynomial[] = {
    0x1.b0ee6072093cap-2,   0x1.a5b978b96bee4p-2,  0x1.4e239984663c0p-4,   0x1.301fbb0f20a57p-4,
    -0x1.17f3746a6632ap-12, 0x1.6d7eead17af31p-7,  -0x1.75e6e78b151dfp-9,  0x1.13c446f985b98p-9,
    -0x1.e21f854d42646p-11, 0x1.011b69ee94627p-11, -0x1.f9398f6dcf5f2p-13, 0x1.fe2ff8e20df96p-14,
    -0x1.ff9840a724dc3p-15, 0x1.00f2e90793d79p-15, -0x1.e7b4be3228d45p-17, 0x1.dc5d902479d89p-18,
    -0x1.59bf15b08253cp-18, 0x1.6eb5af7f9fbc2p-19};
/// lgamma(2 + r) = r P(r), within 2^-56.4.
static constant T logGammaPolynomial[] = {
    0x1.b0ee6072093cep-2,   0x1.4a34cc4a60fa8p-2,  -0x1.13e001a55755ep-4,  0x1.51322ac7d6f97p-6,
    -0x1.e404fc21d612dp-8,  0x1.7add6eb021f34p-9,  -0x1.38ac5bfe59bc0p-10, 0x1.0b36ae81a45a5p-11,
    -0x1.d3fd69d9317bap-13, 0x1.a12827828dff5p-14, -0x1.78d910d7e1a8dp-15, 0x1.57fe0d6edad65p-16,
    -0x1.3d4b1884ea8dap-17, 0x1.26d8169aced8bp-18, -0x1.090e8e67a6cddp-19, 0x1.e321f9724e0b7p-21,
    -0x1.37b694b41f19dp-21, 0x1.3fa805fcd78b0p-22};
/// atanh(r) = r + r^3 / 3 + r^5 P(r^2), within 2^-66.3.
static constant T atanhTailPolynomial[] = {
    0x1.9999999999b30p-3, 0x1.2492492457dbap-3, 0x1.c71c722d5dd1cp-4, 0x1.745ce9e6613ebp-4,
    0x1.3b1eeb7c2ba72p-4, 0x1.0f7ff6dfcbff1p-4, 0x1.0e422edb9452ap-4};
#endif
