-- | The functions of base that programs take from "Reprise.Threaded" instead.
--
-- Base is told that the runtime has no bound threads, so that it uses the runtime's own timers and
-- descriptors. Other code sees a threaded runtime, in which these functions work.
module Replacement (isReplaced, keepReplacedCalls, usesEventManager) where

import Data.List (isSuffixOf)

import GHC (ModIface, TyThing (..), mi_exports, mi_module)
import GHC.Tc.Types (IfM)
import GHC.Tc.Utils.Monad (updateEps_)
import GHC.Types.Avail (availNames)
import GHC.Types.Id (mkVanillaGlobal)
import GHC.Types.Name.Env (extendNameEnv, lookupNameEnv)

import Api
import Version (ExternalPackageState (..))

isInBase :: Module -> Bool
isInBase = (`elem` ["base", "ghc-internal"]) . modulePackage

-- | Whether a use of the name in this module goes to the replacement.
isReplaced :: Module -> Name -> Bool
isReplaced user name = isReplaceable name && not (isInBase user) && modulePackage user /= "reprise"

isReplaceable :: Name -> Bool
isReplaceable name = isInBase (nameModule name) && getOccString name `elem`
  [ "rtsSupportsBoundThreads", "forkOS", "forkOSWithUnmask", "runInBoundThread"
  , "registerDelay", "getSystemTimerManager", "getSystemEventManager" ]

-- | Runs when an interface has been loaded. GHC cannot inline a function without its unfolding.
keepReplacedCalls :: ModIface -> IfM local ()
keepReplacedCalls interface = mapM_ forgetUnfolding
  [ name | isInBase (mi_module interface), name <- concatMap availNames (mi_exports interface)
         , nameModule name == mi_module interface, isReplaceable name ]
  where
    forgetUnfolding name = updateEps_ $ \state -> case lookupNameEnv (eps_PTE state) name of
      Just thing -> state {eps_PTE = extendNameEnv (eps_PTE state) name (makeOpaque thing)}
      Nothing -> state
    makeOpaque (AnId var) = AnId (mkVanillaGlobal (idName var) (idType var))
    makeOpaque other = other

-- | Whether the module starts base's event manager, and so must be told that threads are supported.
usesEventManager :: Module -> Bool
usesEventManager this =
  (isInBase this && "Event.Thread" `isSuffixOf` moduleString this) || moduleString this == "Reprise.Threaded"
