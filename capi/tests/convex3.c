#define D 3
#include "convex.h"
