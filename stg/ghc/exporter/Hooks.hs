-- | The callbacks that each "Version" module installs in GHC's pipeline.
--
-- Note [Two ways]
-- GHC's static way is the target: its object file holds the module's STG and no machine code of
-- GHC's. The dynamic way is the host: GHC generates it as usual, and loads it to run Template
-- Haskell, plugins and @Setup.hs@. Both ways share the static way's interface, whose hash they must
-- agree on.
module Hooks (Callbacks (..), Generated (..)) where

import GHC (ModIface, ModLocation, Module)
import GHC.Stg.Syntax (CgStgTopBinding)

data Callbacks guts = Callbacks
  { -- | Runs before the static way's back end, which gets the result.
    prepareTarget :: guts -> IO guts
    -- | Runs before the assembler does.
  , finishTarget :: guts -> Generated -> IO ()
    -- | The interface of the static way, if this process has generated it.
  , findTargetInterface :: Module -> IO (Maybe ModIface)
  }

-- | The results of the static way's back end.
data Generated = Generated
  { generatedBindings :: [CgStgTopBinding]
  , generatedInterface :: ModIface
  , assemblyPath :: FilePath
  , generatedLocation :: ModLocation
  }
