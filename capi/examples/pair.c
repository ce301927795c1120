// A shape of the program's own, sunk into a box.
#include <crampon.h>
#include <math.h>
#include <stdio.h>

static void octahedron(const void *context, const float *direction, float *point) {
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = 0;
        if (fabsf(direction[axis]) > fabsf(direction[longest])) longest = axis;
    }
    point[longest] = copysignf(*(const float *)context, direction[longest]);
}

int main(void) {
    const float radius = 0.5f;
    CramponPosed3 table = {{{0, 0, 0}, {0, 0, 0, 1}}, {.kind = CRAMPON_BOX, .as.half_extents = {2, 1, 2}}};
    CramponPosed3 gem = {{{0.3f, 1.4f, 0}, {0, 0, 0, 1}}, {.kind = CRAMPON_CUSTOM, .as.custom = {octahedron, &radius}}};

    CramponContact3 contact;
    CramponStatus status = crampon_contact3(&table, &gem, INFINITY, NULL, &contact);
    if (status != CRAMPON_HIT) {
        fprintf(stderr, "no contact: %s\n", crampon_status_text(status));
        return 1;
    }
    printf("distance %.3f along (%.0f, %.0f, %.0f)\n", contact.distance, contact.normal[0], contact.normal[1], contact.normal[2]);
    return !(fabsf(contact.distance + 0.1f) < 1e-4f && contact.normal[1] > 0.999f);
}
