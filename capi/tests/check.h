// A failed check prints its place and fails the program, which goes on to the next.
#include <crampon.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

extern int failures;

#define CHECK(fact) ((fact) ? (void)0 : (void)(failures++, printf("%s:%d: %s\n", __FILE__, __LINE__, #fact)))
#define NEAR(found, expected) CHECK(fabsf((found) - (float)(expected)) < 1e-3f)
#define SAME(a, b) CHECK(memcmp(&(a), &(b), sizeof(a)) == 0)

extern CramponScratch *scratch;

void convex2(void), convex3(void), rays(void), scenes(void), composites(void);
