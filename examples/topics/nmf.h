// Non-negative matrix factorisation: finds w and h, neither with a negative entry, so that w h is
// close to v.
#ifndef NMF_H
#define NMF_H

/// One round of multiplicative updates to h and then w, which must start positive.
void nmfImprove(long rows, long columns, long rank, float v[rows][columns], float w[rows][rank],
                float h[rank][columns]);

/// |v - w h| / |v| in the Frobenius norm.
double nmfError(long rows, long columns, long rank, float v[rows][columns], float w[rows][rank],
                float h[rank][columns]);

#endif
