#pragma once

#include "plugins/evidence/patch_text.h"
#include "plugins/evidence/vacating.h"
