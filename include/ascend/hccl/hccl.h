#pragma once

#error "collectives (Hccl) are out of Fractile's scope; its devices do not reach one another"
