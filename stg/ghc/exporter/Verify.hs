-- | Checks a module of one of GHC's own libraries against its installed interface.
--
-- Note [Installed interfaces]
-- Programs are compiled against the interface files that came with GHC, so that the host's code can
-- be loaded beside GHC's shared libraries. Those files name functions that the optimiser generated,
-- such as @$wgo@ and @reverse1@. GHC is deterministic, so the same source and flags generate the
-- same functions again. This check reports any difference as an error, instead of producing a
-- miscompiled program.
module Verify (verifyInterface) where

import Control.Monad (unless)
import Data.List (isPrefixOf, partition)
import qualified Data.Map.Strict as Map
import System.Exit (die)
import System.FilePath ((<.>), (</>))

import GHC (ModIface, mi_decls, mi_module)
import GHC.Iface.Syntax (IfaceDecl (..), IfaceInfoItem (..))
import GHC.Unit.Module (moduleName, moduleNameSlashes)
import GHC.Utils.Outputable (ppr)

import Api
import Version

verifyInterface :: HscEnv -> FilePath -> FilePath -> IO ()
verifyInterface env installedDirectory actualPath = do
  actual <- readInterface env actualPath
  let this = mi_module actual
      path = installedDirectory </> moduleNameSlashes (moduleName this) <.> "hi"
  expected <- readInterface env path
  -- Only the version of a Paths_ module is generated again, and the module is hidden.
  let isNeeded name _ = not ("Paths_" `isPrefixOf` moduleString this) || "version" `isPrefixOf` name
      needed = Map.filterWithKey isNeeded (describe expected)
      differing = Map.differenceWith (\a b -> if a == b then Nothing else Just a) needed (describe actual)
  unless (Map.null differing) $ die $
    moduleString this ++ ": error: the source does not give the definitions in " ++ path ++ ": "
      ++ unwords (Map.keys differing)
  where
    describe :: ModIface -> Map.Map String [String]
    describe interface = Map.map (describeId (showOneLine (hsc_dflags env) . ppr) (`Map.member` ids)) ids
      where ids = Map.fromList [(getOccString (ifName found), found) | (_, found@IfaceId {}) <- mi_decls interface]

-- | What importers rely on: the type, the calling convention, and which of the module's own names
-- the unfolding has at each position. The rest of an unfolding may differ, as by a folded constant.
describeId :: (IfaceDecl -> String) -> (String -> Bool) -> IfaceDecl -> [String]
describeId render isOwnName (IfaceId name ty details info) =
  render (IfaceId name ty details (filter (not . isCodeGeneratorInfo) properties))
    : filter isOwnName (splitWords (render (IfaceId name ty details unfoldings)))
  where
    (unfoldings, properties) = partition isUnfolding info
    isUnfolding HsUnfold {} = True
    isUnfolding _ = False
    splitWords = words . map (\c -> if c `elem` "()" then ' ' else c) . dropStrings
describeId _ _ _ = []

-- | The messages for absent arguments name the object file that GHC was writing.
dropStrings :: String -> String
dropStrings ('"' : rest) = dropStrings (skipString rest)
  where
    skipString ('\\' : _ : cs) = skipString cs
    skipString ('"' : cs) = cs
    skipString cs = if null cs then cs else skipString (drop 1 cs)
dropStrings (c : rest) = c : dropStrings rest
dropStrings [] = []
