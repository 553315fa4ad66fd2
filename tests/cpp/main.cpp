// The core's unit tests. They form one source file, so that the engines are compiled once.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "test_cox.h"
#include "test_engines.h"
#include "test_lines.h"
#include "test_losses.h"
#include "test_penalties.h"
#include "test_rounded_design.h"
#include "test_symmetric.h"
#include "test_tableau.h"
