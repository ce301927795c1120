#define D 2
#include "convex.h"
