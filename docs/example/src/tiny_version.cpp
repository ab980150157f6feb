// The one function of the stub that is written by hand.
#include <tiny/tiny.h>

int tinyGetVersion(void)
{
    return 10200;
}
