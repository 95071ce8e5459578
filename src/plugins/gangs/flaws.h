#pragma once

#include "plugins/gangs/gang_flaws.h"
#include "plugins/gangs/koordinator_groups.h"
#include "plugins/gangs/quorum.h"
