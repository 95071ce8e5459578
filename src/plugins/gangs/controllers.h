#pragma once

#include "plugins/gangs/podgroup_status.h"
